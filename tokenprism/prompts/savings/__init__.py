"""Ways to make a prompt shorter without changing what it says, each with its measured saving."""
