import pytest

from tests.images.files import video
from tokenprism.errors import TokenprismError
from tokenprism.images import Clip, RefusedError, Size, video_tokens
from tokenprism.images.decoding import preview
from tokenprism.images.media import read_media

MINUTE = Clip(Size(1280, 720), fps=30, seconds=60)


@pytest.mark.parametrize(
    ("kind", "options"), [("mp4", None), ("mov", None), ("webm", None), ("webm", {"live": "1"})]
)
def test_containers_agree(kind, options):
    media = read_media(video(96, 64, 32, 16, kind, options=options), "clip")
    assert (media.size, media.clip.fps, media.clip.frames) == ((96, 64), 16, 32)
    assert preview(media).size == (96, 64)


@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_an_uneven_frame_rate_makes_the_count_an_estimate(kind):
    def estimate(frames):
        clip = read_media(video(320, 180, frames, kind=kind), "clip").clip
        return video_tokens(clip, "voyage-multimodal-3.5").estimate

    assert estimate(24) is None
    assert "holds 24 frames" in estimate([*range(20), 30, 45, 62, 63])


@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_a_video_whose_clock_starts_late_is_no_longer_for_it(kind):
    clip = read_media(video(96, 64, range(1600, 1632), kind=kind), "clip").clip
    assert clip.seconds == pytest.approx(2, abs=0.002)  # WebM keeps whole milliseconds


def test_a_phone_video_is_upright():
    assert read_media(video(96, 64, 4, rotation=90), "clip").size == (64, 96)


def test_gemini_counts_frames_and_sound():
    clip = read_media(video(64, 48, 40, 4, sound=True), "clip").clip
    assert video_tokens(clip, "gemini-3-flash-preview").tokens == 10 * 70 + 10 * 25
    assert video_tokens(clip, "gemini-3-flash-preview", "high", fps=2).tokens == 20 * 280 + 10 * 25
    assert video_tokens(clip, "gemini-2.5-flash", "low").tokens == 10 * 64 + 10 * 32


def test_sampling_cannot_take_more_frames_than_there_are():
    assert video_tokens(MINUTE, "voyage-multimodal-3.5", fps=0.5).frames == 30
    assert video_tokens(MINUTE, "voyage-multimodal-3.5", fps=100).frames == 1800


@pytest.mark.parametrize(
    ("clip", "model", "frames", "picture"),
    [
        # From smart_nframes and smart_resize in qwen-vl-utils 0.0.14.
        (MINUTE, "qwen2.5-vl", 120, (1008, 560)),
        (Clip(Size(1280, 720), 30, 3600), "qwen2.5-vl", 768, (644, 336)),
        (Clip(Size(160, 120), 30, 1), "qwen2.5-vl", 4, (392, 280)),
        # From smart_resize in the Qwen3-VL video processor of transformers 5.27.
        (MINUTE, "qwen3-vl", 120, (608, 320)),
    ],
)
def test_qwen_video(clip, model, frames, picture):
    count = video_tokens(clip, model)
    assert (count.frames, count.layout.picture) == (frames, picture)
    assert count.estimate
    if model == "qwen2.5-vl":
        assert count.tokens == frames // 2 * picture[0] * picture[1] // 28**2


@pytest.mark.parametrize("model", ["gpt-4o", "claude-opus-4-7", "voyage-multimodal-3"])
def test_models_without_a_video_rule_say_so(model):
    with pytest.raises(RefusedError, match="no rule for video"):
        video_tokens(MINUTE, model)


@pytest.mark.parametrize("fps", [0, -1, float("nan"), float("inf")])
def test_bad_rates(fps):
    with pytest.raises(TokenprismError, match="above 0"):
        video_tokens(MINUTE, "qwen3-vl", fps=fps)
