"""The navigation and the live route."""

import streamlit as st
from starlette.middleware import Middleware

from components.compare.session import Session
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
    "learn": ":material/school:",
}


def main() -> None:
    frame.configure()
    pages = [
        st.Page(f"pages/{name}.py", title=name.title(), icon=icon) for name, icon in PAGES.items()
    ]
    frame.run(st.navigation(pages, position="top"), pages)


app = st.App(
    main,
    routes=[live_route("live", Session), static.modules_route(), download_route()],
    middleware=[
        Middleware(IsolateLocalPages),
        Middleware(LimitUploads),
        Middleware(BlockErrorDialogs),
    ],
    lifespan=lifespan,
    on_script_error=frame.explain,
)
