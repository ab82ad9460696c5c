"""A text that is being edited: its rows, and counts that follow each edit."""
