"""What runs when the server starts."""

import asyncio
import gc
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from streamlit import net_util

from components.server import access, logs, pool, upload_memory
from components.server.static import url

_QUIET_AFTER_SECONDS = 4


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    logs.withhold_values()
    access.restrict()
    upload_memory.keep_upload_addresses()
    # A busy thread then keeps a keystroke waiting for 1 ms at a time, not 5.
    sys.setswitchinterval(0.001)
    gc.freeze()
    pool.preload(asyncio.get_running_loop())
    # The other pages' first visit would wait for these. Late, so that Compare's does not.
    later = threading.Timer(_QUIET_AFTER_SECONDS, _import_chart_libraries)
    later.daemon = True
    later.start()
    _announce()
    sweeper = asyncio.create_task(upload_memory.sweep_forever())
    yield
    sweeper.cancel()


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
