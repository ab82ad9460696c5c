"""Two replicas behind real nginx, set up exactly as docs/hosting.md says."""

import contextlib
import re
import shutil
import subprocess
from collections import defaultdict
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.compare import ADDRESS, column, editor, expect_counts, opened, upload
from tests.conftest import ROOT, missing
from tests.faults.hosts import word_tokenizer
from tests.servers import free_port, serve, socket_opens, wait_until_up

GUIDE = (ROOT / "docs" / "hosting.md").read_text("utf-8")
NAME = "tools.localhost"  # Chromium sends it to loopback; to the app it is any other name
AROUND = """
user root;  # Else root hands its folders to "nobody", whom a user namespace lacks.
daemon off; master_process off; pid nginx.pid; error_log error.log;
events {}
http {
    log_format routes '$tokenprism_visitor $upstream_addr';
    access_log routes.log routes;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    include site.conf;
}
"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program:
        missing("needs nginx")
    folder, guide = tmp_path_factory.mktemp("nginx"), GUIDE.replace("tools.example.org", NAME)
    settings, replicas = re.search(r"```nginx\n(.*?)```", guide, re.DOTALL)[1], {}
    with contextlib.ExitStack() as stack:
        for port, flags in re.findall(r"serve --no-browser --port (\d+) (.*)", guide):
            replica = stack.enter_context(serve(*flags.split(), base="/tokens"))
            settings = settings.replace(f":{port};", f":{replica.port};")
            replicas[f"127.0.0.1:{replica.port}"] = replica
        port = free_port()
        (folder / "site.conf").write_text(settings.replace("listen 80", f"listen 127.0.0.1:{port}"))
        (folder / "nginx.conf").write_text(AROUND)
        command = [program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
        nginx = stack.enter_context(subprocess.Popen(command))
        stack.callback(nginx.kill)
        wait_until_up(f"http://127.0.0.1:{port}/tokens", nginx)

        def routes():
            seen = defaultdict(set)
            for line in (folder / "routes.log").read_text().splitlines():
                visitor, replica = line.split(maxsplit=1)
                seen[visitor].add(replica)
            return seen

        url = f"http://{NAME}:{port}/tokens"
        yield SimpleNamespace(url=url, port=port, replicas=replicas, routes=routes)


def replicas_of(page, site):
    cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
    return site.routes()[cookies["tokenprism"]]


def test_visitors_are_spread_over_both_replicas(site):
    for _ in range(40):
        assert socket_opens(site.port, "/tokens/live", NAME)
    assert set().union(*site.routes().values()) >= set(site.replicas)


@pytest.mark.parametrize("path", ["/tokens/live", "/tokens/_stcore/stream"])
def test_only_the_public_name_is_answered(site, path):
    assert socket_opens(site.port, path, NAME)
    assert not socket_opens(site.port, path, "other.test")


def test_a_visitor_and_their_upload_stay_on_one_replica(site, visit):
    page = opened(visit(f"{site.url}{ADDRESS}&t=shore/words"))
    expect(column(page, "shore/words")).to_contain_text("only its listed tokenizers")
    editor(page).fill("low tide")
    expect_counts(page, "low tide")
    upload(page, "mine.json", word_tokenizer(), slot=1)
    expect(column(page, "mine.json")).to_have_attribute("data-count", "2")
    page.reload()
    expect(column(page, "mine.json")).to_have_attribute("data-count", "2")
    page.goto(f"{site.url}/images")
    picture = page.locator("[data-testid=stMain] img").first
    expect(picture).to_be_visible()
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    assert len(replicas_of(page, site)) == 1


def test_typing_goes_on_when_a_replica_stops(site, visit):
    page = opened(visit(site.url + ADDRESS, console_errors=True))
    editor(page).fill("low")
    expect_counts(page, "low")
    (replica,) = replicas_of(page, site)
    site.replicas[replica].process.kill()
    editor(page).press_sequentially(" tide at noon")
    expect_counts(page, "low tide at noon")
    expect(editor(page)).to_have_value("low tide at noon")
