"""The Prompt page: a live editor for a request, and the tabs below it."""
