"""The tabs of the Learn page, and what they draw."""
