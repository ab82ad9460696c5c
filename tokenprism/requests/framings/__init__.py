"""One framing a maker: what it puts around the messages and tools of a request."""
