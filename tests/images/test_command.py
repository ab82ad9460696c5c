import json

import pytest
from click.testing import CliRunner

from tests.images.files import picture, video
from tokenprism import TokenprismError
from tokenprism.cli.image import image


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wide.png").write_bytes(picture(1600, 900))
    (tmp_path / "small.jpg").write_bytes(picture(200, 200, "JPEG"))
    (tmp_path / "broken.png").write_bytes(b"no picture")
    return lambda line, **more: CliRunner().invoke(image, line, catch_exceptions=False, **more)


def figures(result):
    return [(record["model"], record["tokens"]) for record in json.loads(result.stdout)]


def test_files_by_models(run):
    result = run("small.jpg -m GPT-4o -m claude-opus-4-7 --detail low --json")
    assert (result.exit_code, figures(result)) == (0, [("gpt-4o", 85), ("claude-opus-4-7", 64)])


def test_a_broken_file_is_named_and_the_others_count(run):
    result = run("wide.png broken.png absent.png small.jpg -m gpt-4o")
    assert result.exit_code == 2
    assert "broken.png is not a PNG" in result.stderr
    assert "absent.png cannot be read" in result.stderr
    assert [line.split()[0] for line in result.stdout.splitlines()[1:]] == ["1,105", "255", "1,360"]


def test_a_size_and_standard_input(run):
    assert figures(run("--size 1024X1024 -m gpt-4o --json")) == [("gpt-4o", 765)]
    clip = video(640, 360, 8, fps=2)
    result = run("-m gemini-3-flash-preview --fps 2 --json", input=clip)
    assert figures(result) == [("gemini-3-flash-preview", 8 * 70)]
    with pytest.raises(TokenprismError, match="1920x1080"):
        run("--size big")


def test_refusals_and_estimates_are_told(run):
    result = run("--size 9000x900 -m claude-opus-4-7 -m gemini-3.8-flash")
    assert result.exit_code == 2
    assert "refuses a side above 8000" in result.stderr
    assert "≈ gemini-3.8-flash: an estimate" in result.stderr
    assert run("--size 90x90 --size 80x80 -m gemini-2.0-flash").stderr.count("an estimate") == 1
    assert "≈ 1,120" in result.stdout
