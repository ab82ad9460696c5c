"""The app's own routes, and what runs when the server starts."""

import asyncio
import gc
import json
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from streamlit import net_util

from components import access, logs

STATIC = Path(__file__).parent / "static"
_QUIET_AFTER_SECONDS = 4


class _Modules(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        # Checked on each visit, so that an upgrade never meets last month's script.
        response.headers["Cache-Control"] = "no-cache"
        return response


def url(path: str) -> str:
    """Streamlit does not put its base path in front of an app's own routes."""
    return "/".join(["", *filter(None, [st.get_option("server.baseUrlPath").strip("/"), path])])


@cache
def chart_script() -> str | None:
    """The address of Streamlit's Plotly script, whose name changes with each release."""
    scripts = (Path(st.__file__).parent / "static/static/js").glob("PlotlyChart.*.js")
    return next((url(f"static/js/{script.name}") for script in scripts), None)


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
          const data = JSON.parse(new TextDecoder().decode(component.data));
          return module.default({{ ...component, data }});
        }}
    """

    def mount(data: object = None, **options: Any) -> Any:
        # Registered at each use, as pages are imported before there is a runtime to register with.
        registered = st.components.v2.component(name, js=script, **parts)
        # As bytes, or Streamlit imports pandas (half a second) to look for data frames in it.
        return registered(data=json.dumps(data).encode(), **options)

    return mount


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    from components import pool

    logs.withhold_values()
    access.restrict()
    # A busy thread then keeps a keystroke waiting for 1 ms at a time, not 5.
    sys.setswitchinterval(0.001)
    gc.freeze()
    pool.preload(asyncio.get_running_loop())
    # The other pages' first visit would wait for these. Late, so that Compare's does not.
    later = threading.Timer(_QUIET_AFTER_SECONDS, _import_chart_libraries)
    later.daemon = True
    later.start()
    _announce()
    yield


def _import_chart_libraries() -> None:
    import pandas  # noqa: F401
    import plotly.graph_objects

    plotly.graph_objects.Figure(plotly.graph_objects.Bar()).to_json()


def _announce() -> None:
    address = st.get_option("server.address")
    everywhere = address in (None, "0.0.0.0", "::")
    own = _address_on("localhost" if everywhere else address)
    if st.get_option("logger.hideWelcomeMessage"):
        print(f"tokenprism is running at {own} (Ctrl+C stops it).", flush=True)
        if everywhere and (outside := net_util.get_internal_ip()):
            print(f"Others on your network can open {_address_on(outside)}", flush=True)
    if not st.get_option("server.headless"):
        # Streamlit opens a tab for a plain script, but not for an st.App.
        threading.Thread(target=webbrowser.open, args=(own,), daemon=True).start()


def _address_on(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{host}:{st.get_option('server.port')}{url('')}"
