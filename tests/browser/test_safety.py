"""What a server does and refuses with no options given."""

import ipaddress
import re
import subprocess
import sys
import time
from types import SimpleNamespace
from urllib.request import urlopen

import psutil
import pytest
from playwright.sync_api import expect

import tokenprism
from tests.browser.compare import ADDRESS, column, editor, expect_counts, opened, upload
from tests.conftest import ROOT
from tests.faults.hosts import cut_off, running_host, word_tokenizer
from tests.servers import serve, socket_opens

SECRET = "marmalade"
WITH_BUGS = """
import logging, warnings
import tokenprism.forms as forms
from tokenprism.live.edited_text import EditedText

def buggy(function, text_of):
    def call(*arguments):
        if (text := text_of(arguments)).endswith("!"):
            warnings.warn(text)
            logging.getLogger("library").warning(f"cannot read {text}")
            logging.getLogger("streamlit").warning("cannot read %s", text)
            raise MemoryError(text) from ValueError(text)
        return function(*arguments)
    return call

forms.word_forms = buggy(forms.word_forms, lambda arguments: arguments[0])
EditedText.edited = buggy(EditedText.edited, lambda arguments: arguments[3])
import streamlit.web.cli
streamlit.web.cli.main()
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    log = tmp_path_factory.mktemp("server") / "log"
    command = [
        sys.executable,
        "-uc",
        WITH_BUGS,
        "run",
        "app.py",
        "--server.headless=true",
        "--server.disconnectedSessionTTL=3",
        "--server.port",
    ]
    with log.open("w") as output, serve(command=command, output=output) as server:
        yield SimpleNamespace(**server._asdict(), log=log)


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    addresses = [socket.laddr.ip for socket in sockets if socket.status == "LISTEN"]
    assert addresses
    assert all(ipaddress.ip_address(address).is_loopback for address in addresses)


def test_streamlit_run_has_no_telemetry_prompt_or_deploy_button():
    wanted = {
        "server.address": "localhost",
        "browser.gatherUsageStats": False,
        "server.showEmailPrompt": False,
        "client.toolbarMode": "viewer",
    }
    script = f"import streamlit as st; print({{key: st.get_option(key) for key in {[*wanted]}}})"
    shown = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert shown == f"{wanted}\n"


@pytest.mark.parametrize("path", ["/live", "/_stcore/stream"])
def test_a_foreign_host_name_is_not_answered(server, path):
    for name in ("localhost", "127.0.0.1", "[::1]"):
        assert socket_opens(server.port, path, f"{name}:{server.port}")
    for name in ("other.test", "localhost.other.test"):
        assert not socket_opens(server.port, path, f"{name}:{server.port}")


def test_a_busy_port_is_named(server):
    command = [sys.executable, "-m", "tokenprism", "serve", "--port", str(server.port)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=30)
    assert done.returncode == 2
    assert done.stderr.startswith(f"tokenprism: Port {server.port} is in use.")


def test_what_a_visitor_gives_is_not_fetched_logged_or_kept(server, visit, tmp_path):
    with running_host() as host:
        address = f"{host.url}/a.png"
        page = opened(visit(f"{server.url}{ADDRESS}&t={address}"))
        check_that_an_address_is_never_fetched(page, address)
        assert host.requests == []
    check_that_too_large_a_tokenizer_is_refused(page, tmp_path)
    check_that_text_stays_out_of_the_log_when_the_code_fails(page, server)
    check_that_an_upload_is_freed_once_its_visitor_has_gone(page, server)


def check_that_text_stays_out_of_the_log_when_the_code_fails(page, server):
    page.get_by_role("textbox", name="Word", exact=True).fill(f"{SECRET}!")
    expect(page.get_by_text("Something went wrong in tokenprism (MemoryError)")).to_be_visible()
    with page.expect_websocket(lambda socket: socket.url.endswith("/live")):
        editor(page).fill(f"{SECRET}!")  # the route fails, and the page connects again
    editor(page).fill(f"{SECRET} jar")
    expect_counts(page, f"{SECRET} jar")
    log = server.log.read_text()
    assert SECRET not in log
    assert "MemoryError" in log
    assert "compare.py" in log
    assert "session.py" in log
    page.get_by_role("textbox", name="Word", exact=True).fill("red")
    expect(page.get_by_text("Something went wrong")).to_have_count(0)


def check_that_an_address_is_never_fetched(page, address):
    expect(column(page, address)).to_contain_text("Unknown tokenizer")
    text = f'![a]({address}) <img src="{address}">'
    editor(page).fill(text)
    expect_counts(page, text)
    picture = {"type": "image_url", "image_url": {"url": address}}
    body = {"model": "llama-4-maverick", "messages": [{"role": "user", "content": [picture]}]}
    assert not tokenprism.request_tokens(body).exact


def check_that_too_large_a_tokenizer_is_refused(page, tmp_path):
    with (tmp_path / "large.json").open("wb") as file:
        file.truncate(53_000_000)
    page.get_by_role("button", name="Upload").first.click()
    page.locator("input[type=file]").nth(1).set_input_files(tmp_path / "large.json")
    expect(page.get_by_text("or smaller")).to_be_visible()
    page.keyboard.press("Escape")


def check_that_an_upload_is_freed_once_its_visitor_has_gone(page, server):
    def held():
        with urlopen(f"{server.url}/_stcore/metrics") as reply:
            found = re.findall(r'"UploadedFileManager".* (\d+)', reply.read().decode())
        return sum(map(int, found))

    upload(page, "tide.txt", b"low tide")
    expect(editor(page)).to_have_value("low tide")
    assert held() == len(b"low tide")
    page.close()
    deadline = time.monotonic() + 30
    while held() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert held() == 0


def test_a_shared_server_keeps_its_hub_login_to_itself(visit, tmp_path):
    with running_host() as hub:
        hub.add_repo("shore/words", {"tokenizer.json": word_tokenizer()})
        env = cut_off(hub, tmp_path) | {"HF_TOKEN": "hf_made_up", "TOKENPRISM_ALLOW_HUB": "1"}
        with serve("--public-name", "http://Tools.localhost/", env=env) as server:
            page = visit(f"http://tools.localhost:{server.port}/?t=shore/words")
            opened(page, "shore/words").close()
        assert hub.requests
        assert not any("Authorization" in headers for *_, headers in hub.requests)
