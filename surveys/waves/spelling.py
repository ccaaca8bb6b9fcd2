"""When two pieces of text are the same words."""

import unicodedata


def plain_text(text: str) -> str:
    """Without its letter case, spacing, Unicode form and closing full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".")
