"""`tokenprism serve`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer


def serve(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Default: 8501.")] = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "localhost",
    base_path: Annotated[str, typer.Option(help="Serve under this path, behind a proxy.")] = "",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a tab.")] = False,
) -> None:
    """Run the app.

    \b
      tokenprism serve
      tokenprism serve --host 0.0.0.0 --no-browser
    """
    from streamlit.web.cli import main as streamlit

    package = Path(__file__).parents[1]
    installed = package / "_app" / "app.py"
    app = installed if installed.exists() else package.parent / "app.py"
    flags = [f"--server.address={host}"]
    flags += [f"--server.port={port}"] if port else []
    flags += [f"--server.baseUrlPath={base_path}"] if base_path else []
    flags += ["--server.headless=true"] if no_browser else []
    sys.path.insert(0, os.fspath(app.parent))
    streamlit(["run", os.fspath(app), *flags], prog_name="streamlit")
