"""The navigation and the live route."""

import streamlit as st
from starlette.middleware import Middleware

from components import frame, server
from components.isolation import IsolateLocalPages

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
    frame.run(st.navigation(pages, position="top"))


app = st.App(
    main,
    routes=server.routes(),
    middleware=[Middleware(IsolateLocalPages)],
    lifespan=server.lifespan,
    on_script_error=frame.explain,
)
