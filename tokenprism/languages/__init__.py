"""What the same content costs in each language: parallel texts and their figures."""
