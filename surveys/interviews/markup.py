"""A questionnaire's Markdown as HTML that can stand inside a label."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from django.utils.safestring import SafeString, mark_safe

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_HEADING = re.compile(r"\s*#{1,6}(?![#\d])\s*(.+)")
_BREAK = re.compile(r"(?<!\\)<(?:br ?/?|/p)>", re.IGNORECASE)
# Forms written for phones colour their text with these. The text is kept, and any other tag shows as it was typed.
_STYLING = re.compile(r"(?<!\\)</?(?:span|font|div|p|b|i|u|em|strong|big|small|center|h[1-6])\b[^<>]*>", re.IGNORECASE)


@lru_cache(maxsize=4096)
def markup(text: str) -> SafeString:
    """Emphasis, headings, line breaks and links."""
    lines = _STYLING.sub("", _BREAK.sub("\n", text)).strip().splitlines()
    return mark_safe("<br>".join(map(_line, lines)))


def _line(line: str) -> str:
    heading = _HEADING.fullmatch(line)
    html = str(_parser().renderInline(heading[1] if heading else line))
    html = html.replace("<a href=", '<a target="_blank" rel="noreferrer" href=')
    return f'<strong class="label-heading">{html}</strong>' if heading else html


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["emphasis", "link", "escape", "entity"])
