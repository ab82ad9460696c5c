import io
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.conftest import missing
from tests.files.reference import llama3, write
from tokenprism.errors import TokenprismError
from tokenprism.files.folders import Listing, SourceFile
from tokenprism.files.zips import open_zip

KEPT = {
    ".gitignore": "*.log\n/build/\n!keep.log\n",
    "README.md": "Ferries to the islands.\n" * 3,
    "keep.log": "kept\n",
    "src/.gitignore": "generated.py\n",
    "src/app/main.py": "print('ferry')\n" * 40,
    "src/build/empty.py": "",
}
LEFT_OUT = {
    ".git/config": "[core]\n",
    "run.log": "x",
    "build/out.js": "x",
    "src/app/generated.py": "x",
    "logo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
}
TOTAL = sum(map(llama3, KEPT.values()))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return file.getvalue()


@pytest.fixture
def repo(tmp_path):
    return write(tmp_path / "repo", KEPT | LEFT_OUT)


def counted(done, folder):
    return {os.path.relpath(one["file"], folder): one["tokens"] for one in done.records}


def test_a_folder_and_its_zip_count_alike(run, repo, tmp_path):
    write(tmp_path, {"repo.zip": zipped(KEPT | LEFT_OUT)})
    for path in (repo, tmp_path / "repo.zip"):
        done = run("count", path, "-t", "llama3", "--json")
        assert counted(done, path) == {name: llama3(text) for name, text in KEPT.items()}
        skipped = "Skipped: 1 .git folder, 1 binary file, 2 ignored files, 1 ignored folder.\n"
        assert (done.returncode, done.stderr) == (0, skipped)


def test_no_link_is_followed_and_no_pipe_is_read(run, tmp_path):
    write(tmp_path, {"outside/secret.txt": "secret", "outside/rules": "*", "in/a.txt": "a"})
    links = {"folder": "../outside", "file": "../outside/secret.txt", "loop": "."}
    for name, target in (links | {".gitignore": "../outside/rules"}).items():
        (tmp_path / "in" / name).symlink_to(target)
    os.mkfifo(tmp_path / "in" / "pipe")
    done = run("count", tmp_path / "in", "-t", "llama3", "--json")
    assert counted(done, tmp_path / "in") == {"a.txt": 1}
    assert done.stderr == "Skipped: 4 links, 1 special file.\n"


def test_a_part_of_a_repository_keeps_its_rules(run, repo):
    write(repo, {"src/debug.log": "x", "src/mine.txt": "x", ".git/info/exclude": "mine.txt"})
    inside = counted(run("count", repo / "src", "-t", "llama3", "--json"), repo)
    assert set(inside) == {name for name in KEPT if name.startswith("src/")}
    asked_for = run("count", repo / "build", "-t", "llama3", "--json")
    assert counted(asked_for, repo) == {"build/out.js": 1}


def test_the_tree_and_the_total_budget(run, repo, monkeypatch):
    monkeypatch.chdir(repo)
    done = run("count", ".", "-t", "llama-3.3-70b", "--max-total", TOTAL)
    main = llama3(KEPT["src/app/main.py"])
    rows = [line.split() for line in done.stdout.splitlines()]
    assert rows[1] == [str(TOTAL), "100.0%", "total"]
    assert [row[-1] for row in rows[2:5]] == ["src/", "app/", "main.py"]
    assert rows[4][:2] == [str(main), f"{main / TOTAL:.1%}"]
    assert f"{TOTAL} tokens in 6 files. Fits" in done.stdout
    assert done.returncode == 0
    assert "main.py" not in run("count", ".", "-t", "llama3", "--depth", 1).stdout
    assert run("count", ".", "-t", "llama3", "--max", TOTAL - 1).returncode == 0
    assert run("count", ".", "-t", "llama3", "--max-total", TOTAL - 1).returncode == 1


def test_in_a_folder_the_encoding_is_for_what_is_not_unicode(run, tmp_path):
    text = "id,price\n1,£5\n2,£6\n"
    write(tmp_path, {name: text.encode(name) for name in ("cp1252", "utf-8", "utf-16")})
    asked = run("count", tmp_path, "-t", "llama3")
    assert (asked.returncode, "cp1252 is not UTF-8" in asked.stderr) == (2, True)
    assert f"≥ {2 * llama3(text)} tokens in 2 files" in asked.stdout
    done = run("count", tmp_path, "-t", "llama3", "--encoding", "cp1252", "--json")
    assert [one["tokens"] for one in done.records] == [llama3(text)] * 3


def test_uploads_of_one_name_are_all_kept():
    listing = Listing()
    listing.add_files(SourceFile.from_bytes(path, b"x") for path in ("a", "a", "a/b", "a\\b"))
    assert sorted(file.path for file in listing.files) == ["a", "a (2)", "a/b", "a/b (2)"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"big": bytes(3_000_000)}), "over the limit of 2 MB"),
        (zipped({str(number): "" for number in range(11)}), "over 10 files"),
        (zipped({"a": "a"}, zipfile.ZIP_BZIP2), "unusual"),
        (zipped({"a": "a"})[:-30], "damaged"),
    ],
    ids=["size", "count", "method", "cut"],
)
def test_zips_that_are_refused(data, cause):
    with pytest.raises(TokenprismError, match=cause):
        open_zip(io.BytesIO(data), max_bytes=2_000_000, max_files=10)


def test_a_damaged_member_is_named_and_the_rest_count(run, tmp_path):
    data = zipped({"a.txt": "ferry", "b.txt": "Red"}, zipfile.ZIP_STORED)
    write(tmp_path, {"x.zip": data.replace(b"ferry", b"berry")})
    done = run("count", tmp_path / "x.zip", "-t", "llama3", "--json")
    assert (done.returncode, counted(done, tmp_path)) == (2, {"x.zip/b.txt": 1})
    assert "x.zip/a.txt is damaged" in done.stderr


_PATHS = ["x.c", "b", "a/x.c", "a/y", "a/a/a", "a/b/x.c", "a/b/b/y", "d/a/y", "d/b", "d/x.c/y"]
_PATTERNS = st.builds(
    lambda *parts: "".join(parts),
    st.sampled_from(["", "", "!"]),
    st.sampled_from(["", "", "/"]),
    st.lists(
        st.sampled_from(["a", "b", "y", "*", "**", "*.c", "[ab]", "?"]), min_size=1, max_size=3
    ).map("/".join),
    st.sampled_from(["", "", "/"]),
)
_RULES = st.lists(_PATTERNS, max_size=4).map("\n".join)


@given(_RULES, _RULES)
def test_git_would_ignore_the_same_files(outer, inner):
    if not shutil.which("git"):
        missing("needs git")
    with tempfile.TemporaryDirectory() as name:
        rules = {".gitignore": outer, "a/.gitignore": inner}
        folder = write(Path(name), dict.fromkeys(_PATHS, "x") | rules)
        subprocess.run(["git", "init", "-q", "--template="], cwd=folder, check=True)
        command = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore"]
        listed = subprocess.check_output(command, cwd=folder, text=True).split()
        listing = Listing()
        listing.add_folder(folder)
    assert sorted(os.path.relpath(file.path, folder) for file in listing.files) == sorted(listed)


def test_ignore_rules_past_the_limit_are_refused(run, tmp_path):
    write(tmp_path, {".gitignore": "a\n" * 5_001, "b": "b"})
    done = run("count", tmp_path, "-t", "llama3")
    assert (done.returncode, "over 5,000 lines" in done.stderr) == (2, True)
