"""The app's own routes, and what runs when the server starts."""

import gc
import ipaddress
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles

STATIC = Path(__file__).parent / "static"


class _Modules(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        # Checked on each visit, so that an upgrade never meets last month's script.
        response.headers["Cache-Control"] = "no-cache"
        return response


def url(path: str) -> str:
    """Streamlit does not put its base path in front of an app's own routes."""
    return "/".join(["", *filter(None, [st.get_option("server.baseUrlPath").strip("/"), path])])


def routes() -> list[BaseRoute]:
    from components.compare.route import live

    return [
        WebSocketRoute(url("live"), live),
        Mount(url("modules"), _Modules(directory=STATIC)),
    ]


def component(name: str, module: str, **parts: Any) -> Any:
    """A Streamlit component whose script is an ES module in static/."""
    script = f"""
        export default async function (component) {{
          const module = await import(new URL({url(f"modules/{module}")!r}, location.href));
          return module.default(component);
        }}
    """
    # Registered at each use, as pages are imported before there is a runtime to register with.
    return lambda **options: st.components.v2.component(name, js=script, **parts)(**options)


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    from components import pool

    # A busy thread then keeps a keystroke waiting for 1 ms at a time, not 5.
    sys.setswitchinterval(0.001)
    gc.freeze()
    pool.preload()
    yield
