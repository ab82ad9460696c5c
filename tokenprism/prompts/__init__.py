"""Work on a prompt: its fit, its cost, its versions and what can be cut."""
