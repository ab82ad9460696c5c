"""The engine of the Learn page: lessons, and labs that open a tokenizer up."""
