"""Who can reach this server, and so what it may do for them."""

import ipaddress
import os
from fnmatch import fnmatchcase

import streamlit as st
from streamlit import config

_LOCAL_NAMES = ["localhost", "127.0.0.1", "::1"]


def restrict() -> None:
    """Apply the defaults that depend on the address. Call once, before anything is served."""
    address = st.get_option("server.address")
    if is_loopback(address) and not st.get_option("server.allowedHosts"):
        # Any web site can point a name of its own at 127.0.0.1 (DNS rebinding).
        config.set_option("server.allowedHosts", [*_LOCAL_NAMES, address])
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if is_shared():
        # The host's login would open its private repos to every visitor.
        os.environ["HF_HUB_DISABLE_IMPLICIT_TOKEN"] = "1"


def is_shared() -> bool:
    """Whether other machines can get in, directly or through a proxy."""
    names = [st.get_option("server.address"), *st.get_option("server.allowedHosts")]
    return not all(map(is_loopback, names))


def answers_to(name: str) -> bool:
    """Streamlit checks server.allowedHosts on its own WebSocket only."""
    patterns = st.get_option("server.allowedHosts") or ["*"]
    return any(fnmatchcase(name.rstrip("."), pattern.lower().rstrip(".")) for pattern in patterns)


def other_repos_allowed() -> bool:
    setting = os.environ.get("TOKENPRISM_ALLOW_HUB")
    return setting == "1" if setting else not is_shared()


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
