"""One reader an API. Each turns a body into a `Request`, and flags every field it passes over."""
