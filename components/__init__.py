"""The web app's parts: the server, its state, shared widgets and one folder a page."""
