"""`tokenprism serve`."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from tokenprism.errors import TokenprismError

_CACHE_VARIABLES = ("TOKENPRISM_CACHE_DIR", "TIKTOKEN_CACHE_DIR", "HF_HOME", "HF_HUB_CACHE")


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next free one.")
@click.option("--host", default="localhost", help="0.0.0.0 lets other machines in.")
@click.option("--base-path", default="", help="Serve under this path, behind a proxy.")
@click.option(
    "--public-name",
    metavar="NAME",
    multiple=True,
    help="The host name in visitors' address bar. Repeatable.",
)
@click.option("--no-browser", is_flag=True, help="Do not open a tab.")
def serve(
    port: int | None, host: str, base_path: str, public_name: Sequence[str], no_browser: bool
) -> None:
    """Run the app.

    \b
      tokenprism serve
      tokenprism serve --host 0.0.0.0 --no-browser
      tokenprism serve --public-name tools.example.org --base-path tokens --no-browser
    """
    _check_address(host, port)
    # Streamlit's own greeting asks an outside service for this machine's public address.
    flags = [f"--server.address={host}", "--logger.hideWelcomeMessage=true"]
    flags += [f"--server.port={port}"] if port else []
    flags += [f"--server.baseUrlPath={base_path}"] if base_path else []
    flags += [f"--server.allowedHosts={_host_name(name)}" for name in public_name]
    flags += ["--server.headless=true"] if no_browser else []

    package = Path(__file__).resolve().parents[1]
    installed = package / "_app" / "app.py"
    app = installed if installed.exists() else package.parent / "app.py"
    _move_to(app.parent)
    command = [sys.executable, "-m", "streamlit", "run", os.fspath(app), *flags]
    if os.name == "nt":  # where exec would hand the console back to the shell
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)


def _check_address(host: str, port: int | None) -> None:
    import errno
    import socket

    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port or 0), family=family).close()
    except (OSError, TypeError) as error:  # TypeError: a name that IDNA cannot encode
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            cause = f"Port {port} is in use. Choose another --port, or leave it out for a free one."
        elif code == errno.EACCES:
            cause = f"You may not listen on port {port}. Choose a --port above 1023."
        else:
            cause = f"“{host}” is not an address of this machine. Try --host 0.0.0.0."
        raise TokenprismError(cause) from None


def _host_name(name: str) -> str:
    """People paste whole addresses, and Streamlit compares bare names."""
    from urllib.parse import urlsplit

    try:
        host = urlsplit(name if "//" in name else f"//{name}").hostname
    except ValueError:
        host = None
    if not host:
        raise TokenprismError(f"“{name}” is not a host name, such as tools.example.org.")
    return host


def _move_to(folder: Path) -> None:
    """Streamlit reads settings from the current folder, and `python -m` imports from it."""
    for variable in _CACHE_VARIABLES:
        if value := os.environ.get(variable):
            os.environ[variable] = os.fspath(Path(value).expanduser().absolute())
    os.chdir(folder)
