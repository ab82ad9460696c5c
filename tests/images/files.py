"""Pictures and videos made for the tests."""

import io
import struct
import zlib
from fractions import Fraction

import av
import numpy as np
import pillow_heif
from PIL import Image

pillow_heif.register_heif_opener()


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def picture(width, height, kind="PNG", **options):
    """Blue, with a red top left quarter to tell which way up it is."""
    image = Image.new("RGB", (width, height), "blue")
    image.paste("red", (0, 0, width // 2, height // 2))
    return saved(image, kind, **options)


def exif(orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    return tags.tobytes()


def png_claiming(width, height):
    """A tiny PNG whose header states another size."""
    data = picture(8, 8)
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def video(width, height, frames, fps=16, kind="mp4", sound=False, options=None, rotation=0):
    """`frames` is their number, or the ticks of `fps` at which they show."""
    file = io.BytesIO()
    with av.open(file, "w", format=kind, options=options) as output:
        codec, speed = ("libvpx", {"deadline": "realtime"})
        if kind != "webm":
            codec, speed = ("libx264", {"preset": "ultrafast"})
        stream = output.add_stream(codec, Fraction(fps), speed)
        stream.cctx.width, stream.cctx.height = width, height
        if rotation:
            stream.set_display_rotation(rotation)
        if sound:
            track = output.add_stream("aac", 8000, layout="mono")
            silence = np.zeros((1, int(8000 * frames / fps)), np.float32)
            block = av.AudioFrame.from_ndarray(silence, "fltp", "mono")
            block.sample_rate = 8000
            output.mux(track.encode(block) + track.encode())
        for index in range(frames) if isinstance(frames, int) else frames:
            shade = np.full((height, width, 3), index * 4 % 256, np.uint8)
            frame = av.VideoFrame.from_ndarray(shade)
            frame.pts = index
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return file.getvalue()
