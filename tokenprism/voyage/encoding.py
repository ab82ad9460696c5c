"""Writing an optimised video."""

import io
from fractions import Fraction

import av

from tokenprism.images.rules.base import Clip
from tokenprism.images.video import open_video


def encode_mp4(data: bytes, target: Clip) -> bytes:
    """A silent H.264 copy of a video, at the target's size, rate and number of frames."""
    file = io.BytesIO()
    rate = Fraction(target.fps).limit_denominator(1_001_000)
    with open_video(data, "the video") as source, av.open(file, "w", format="mp4") as output:
        stream = output.add_stream("libx264", rate, {"preset": "veryfast", "crf": "20", "bf": "0"})
        stream.cctx.width, stream.cctx.height = target.size
        stream.cctx.pix_fmt = "yuv420p"
        frames = source.decode(video=0)
        shown = upcoming = next(frames)
        start = shown.time or 0.0
        for index in range(target.frames):
            # The last frame that began before the middle of this one.
            while (upcoming.time or 0.0) - start < (index + 0.5) / target.fps:
                shown = upcoming
                if (following := next(frames, None)) is None:
                    break
                upcoming = following
            picture = shown.to_image().rotate(shown.rotation, expand=True).resize(target.size)
            frame = av.VideoFrame.from_image(picture)
            frame.pts = index
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return file.getvalue()
