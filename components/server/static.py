"""The components' ES modules: serving them, and mounting one in a page."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

COMPONENTS = Path(__file__).parents[1]


class _Modules(StaticFiles):
    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        # The modules lie beside Python files, which are not for visitors.
        return super().lookup_path(path) if path.endswith(".js") else ("", None)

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


def modules_route() -> Mount:
    return Mount(url("modules"), _Modules(directory=COMPONENTS))


def component(name: str, module: str, **parts: Any) -> Any:
    """A Streamlit component whose script is an ES module, named by its path in components/."""
    # One import for all renders, so that they run in order: separate ones may finish in any.
    script = f"""
        const loading = import(new URL({url(f"modules/{module}")!r}, location.href));
        export default async function (component) {{
          const module = await loading;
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
