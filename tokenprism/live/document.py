from tokenprism.live.edited_text import EditedText as Document
from tokenprism.live.edited_text import Unchanged

__all__ = ["Document", "Unchanged"]
