"""How large a picture or video may be."""

MAX_VIDEO_BYTES = 200_000_000
MAX_SIDE = 1_000_000
# Counting has no such limit, for it reads only the header. Previews and resized copies have.
MAX_DECODED_PIXELS = 80_000_000
