"""One file a family of models. A rule turns a size into tokens, and says how in plain words."""
