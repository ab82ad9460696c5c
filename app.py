"""The navigation and the live route."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from components.compare.session import Session
from components.prompt.session import PromptSession
from components.server import static
from components.server.download_route import download_route
from components.server.error_dialogs import BlockErrorDialogs
from components.server.isolation import IsolateLocalPages
from components.server.lifespan import lifespan
from components.server.live_socket import live_route
from components.server.upload_memory import LimitUploads
from components.widgets import frame

PAGES = {
    "compare": ":material/view_column:",
    "languages": ":material/translate:",
    "images": ":material/image:",
    "prompt": ":material/tune:",
    "files": ":material/folder_open:",
    "learn": ":material/school:",
}


def pages() -> list[st.Page]:
    folder = Path(__file__).parent / "pages"
    return [
        st.Page(folder / f"{name}.py", title=name.title(), icon=icon)
        for name, icon in PAGES.items()
    ]


def main() -> None:
    frame.configure()
    listed = pages()
    frame.run(st.navigation(listed, position="top"), listed)


app = st.App(
    main,
    routes=[
        live_route("live", Session),
        live_route("live/prompt", PromptSession),
        static.modules_route(),
        download_route(),
    ],
    middleware=[
        Middleware(IsolateLocalPages),
        Middleware(LimitUploads),
        Middleware(BlockErrorDialogs),
    ],
    lifespan=lifespan,
    on_script_error=frame.explain,
)
