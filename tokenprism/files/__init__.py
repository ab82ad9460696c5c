"""Files as input: bytes to text, folders and tables of rows."""
