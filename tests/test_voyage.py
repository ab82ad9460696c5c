"""tokenprism.voyage against Voyage's guide, and against the voyageai package on the stand-in."""

import base64
import io
import json
import random
import shutil
from fractions import Fraction
from functools import cache

import pytest
import tokenizers
import voyageai
import voyageai.video_utils
from PIL import Image

from tests.conftest import SHARED, missing
from tests.faults.hosts import word_tokenizer
from tests.images.files import picture, video
from tokenprism import TokenprismError
from tokenprism.images.video import read_clip
from tokenprism.voyage import (
    AsyncClient,
    Client,
    InvalidRequestError,
    Video,
    VideoProcessingError,
    optimize_video,
)

MODEL = "voyage-multimodal-3.5"


@pytest.fixture(scope="module")
def vocabulary(tmp_path_factory):
    """The stand-in for Voyage's tokenizer.json or, without ../shared, a small one of our own."""
    if SHARED.is_dir():
        return SHARED / "vocab/voyage-stand-in.json"
    path = tmp_path_factory.mktemp("voyage") / "tokenizer.json"
    path.write_bytes(word_tokenizer())
    return path


@pytest.fixture
def theirs(vocabulary, monkeypatch):
    """The real client, with our client's vocabulary and the published figures for the hub's."""
    config = {
        f"multimodal_{kind}_{key}": value
        for kind, ratio in [("image", 560), ("video", 1120)]
        for key, value in [
            ("pixels_min", 50_000),
            ("pixels_max", 2_000_000),
            ("to_tokens_ratio", ratio),
        ]
    }
    monkeypatch.setattr("tokenprism.voyage.client.hub_file", lambda repo, name: vocabulary)
    monkeypatch.setattr("voyageai._base._get_client_config", lambda model: config)
    monkeypatch.setattr("voyageai._base._BaseClient.tokenizer", lambda *_: read(vocabulary))
    return voyageai.Client(api_key="unused")


@cache
def read(path):
    return tokenizers.Tokenizer.from_file(str(path))


@pytest.fixture
def ffmpeg(monkeypatch):
    if not shutil.which("ffprobe"):
        missing("voyageai needs ffmpeg for video")
    monkeypatch.setattr(voyageai.video_utils, "_ensure_ffmpeg_available", lambda: None)


def segment(kind, data):
    return {"type": kind, kind: "data:any/kind;base64," + base64.b64encode(data).decode()}


def test_documented_examples(shared):
    examples = json.loads((shared / "cases/voyage-examples.json").read_text())
    texts, model = examples["tokenize"]["texts"], examples["tokenize"]["model"]
    encodings = Client().tokenize(texts, model)
    assert isinstance(encodings[0], tokenizers.Encoding)
    assert [each.tokens for each in encodings] == examples["tokenize"]["tokens"]
    assert Client().count_tokens(texts, model=model) == 32

    usage = examples["count_usage"]
    inputs = [[usage["text"], Image.new("RGB", (2000, 1000))]]
    assert Client().count_usage(inputs, usage["model"]) == usage["result"] | {"video_pixels": 0}


def test_tokens_equal_theirs_and_are_not_truncated(theirs):
    texts = ["", "Привет 🦉 世界", "end<|endoftext|>", "word " * 40_000]
    for mine, expected in zip(
        Client().tokenize(texts, MODEL), theirs.tokenize(texts, MODEL), strict=True
    ):
        assert (mine.ids, mine.offsets) == (expected.ids, expected.offsets)


def test_the_async_client_counts_as_theirs_does(theirs):
    expected = voyageai.AsyncClient(api_key="unused").count_tokens(["low tide"], MODEL)
    assert AsyncClient().count_tokens(["low tide"], MODEL) == expected


@pytest.mark.parametrize("kind", [bytes, bytearray])
def test_optimize_video_takes_bytes(kind):
    assert optimize_video(kind(video(640, 360, 64)), model=MODEL).estimated_num_tokens == 13_395


def test_no_model_warns(shared):
    with pytest.warns(UserWarning, match="voyage-2"):
        assert Client().count_tokens(["This is a banana."]) == 5


def test_usage_equals_theirs_in_both_forms(theirs):
    chance = random.Random(3)
    sizes = [(chance.randint(1, 700), chance.randint(1, 700)) for _ in range(8)]
    lists = [["un", Image.new("L", size), "believable"] for size in sizes]
    assert Client().count_usage(lists, MODEL) == theirs.count_usage(lists, MODEL)
    dictionaries = [
        {
            "content": [
                segment("image_base64", picture(*size, "JPEG")),
                {"type": "text", "text": "a"},
            ]
        }
        for size in [*sizes, (4100, 4000)]
    ]
    assert Client().count_usage(dictionaries, MODEL) == theirs.count_usage(dictionaries, MODEL)


@pytest.mark.usefixtures("ffmpeg")
@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((320, 180, 64, 30), {"optimize": False}),
        ((64, 48, 21, Fraction(30_000, 1001), "mov"), {"optimize": False}),
        ((320, 180, 11, 5, "webm"), {"optimize": False}),
        ((320, 180, 33, 16), {}),
        ((320, 180, 50, 24), {"optimizer_kwargs": {"max_video_tokens": 700}}),
    ],
)
def test_video_equals_theirs(theirs, shape, options):
    data = video(*shape)
    mine = Video.from_file(io.BytesIO(data), model=MODEL, **options)
    expected = voyageai.video_utils.Video.from_file(io.BytesIO(data), model=MODEL, **options)
    for figure in ("num_frames", "num_pixels", "estimated_num_tokens", "optimized", "mime_type"):
        assert getattr(mine, figure) == getattr(expected, figure)
    usage = theirs.count_usage([["a clip", expected]], MODEL)
    assert Client().count_usage([["a clip", mine]], MODEL) == usage
    content = [{"type": "text", "text": "a clip"}, segment("video_base64", mine.to_bytes())]
    assert Client().count_usage([{"content": content}], MODEL) == usage


def test_an_optimised_video_is_saved_as_counted(tmp_path):
    (tmp_path / "in.mp4").write_bytes(video(640, 360, 64))
    optimised = Video.from_path(tmp_path / "in.mp4", model=MODEL)
    assert optimised.estimated_num_tokens == 13_395
    optimised.to_file(tmp_path / "out.mp4")
    saved = read_clip((tmp_path / "out.mp4").read_bytes(), "out")
    assert (saved.size, saved.frames) == ((644, 364), 64)


@pytest.mark.parametrize(
    "inputs",
    [
        [],
        "text",
        ["text"],
        [[]],
        [[3]],
        [["a"], {"content": [{"type": "text", "text": "a"}]}],
        [{}],
        [{"content": []}],
        [{"content": ["a"]}],
        [{"content": [{"text": "a"}]}],
        [{"content": [{"type": "text", "text": 3}]}],
        [{"content": [{"type": "text", "text": "a", "more": 1}]}],
        [{"content": [{"type": "image_url", "image_url": "a.png"}]}],
        [{"content": [{"type": "video_url", "video_url": "a.mp4"}]}],
        [{"content": [{"type": "image_base64", "image_base64": "no comma"}]}],
        [{"content": [segment("image_base64", b"no picture")]}],
        [{"content": [segment("video_base64", b"no video")]}],
        [[Image.new("L", (16_384, 1))]],
    ],
)
def test_both_refuse_the_same_inputs(theirs, inputs):
    with pytest.raises(voyageai.error.InvalidRequestError):
        theirs.count_usage(inputs, MODEL)
    with pytest.raises(InvalidRequestError):
        Client().count_usage(inputs, MODEL)


def test_a_playlist_is_not_followed(tmp_path, monkeypatch):
    (tmp_path / "private.mp4").write_bytes(video(64, 48, 8))
    monkeypatch.chdir(tmp_path)
    playlist = segment("video_base64", b"ffconcat version 1.0\nfile private.mp4\n")
    with pytest.raises(InvalidRequestError):
        Client().count_usage([{"content": [playlist]}], MODEL)


def test_errors_name_their_cause():
    clip = Video(video(64, 48, 8), model=MODEL)
    with pytest.raises(InvalidRequestError, match="no rule for video"):
        Client().count_usage([[clip]], "voyage-multimodal-3")
    with pytest.raises(InvalidRequestError, match="not 'voyage-4'"):
        Client().count_usage([["a"]], "voyage-4")
    with pytest.raises(TokenprismError, match="list of strings"):
        Client().count_tokens("one string", MODEL)
    with pytest.raises(VideoProcessingError, match="two frames"):
        Video.from_file(
            io.BytesIO(clip.to_bytes()), model=MODEL, optimizer_kwargs={"max_video_tokens": 50}
        )
