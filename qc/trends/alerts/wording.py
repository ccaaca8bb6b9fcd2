"""Sentences that stay whole, however long the names in them are."""

from django.utils.text import Truncator

_SENTENCE = 165
"""It leaves room in a mail's subject for a team's name of the usual length."""
_LONGEST_NAME, _SHORTEST_NAME = 150, 30


def sentence(pattern: str, *names: object, rest: str = "") -> str:
    """`pattern` with the names for its `{}`, and then `rest`. The longest names are shortened as far as needed."""
    for most in range(_LONGEST_NAME, _SHORTEST_NAME - 1, -10):
        text = pattern.format(*(Truncator(str(name)).chars(most) for name in names)) + rest
        if len(text) <= _SENTENCE:
            break
    return text
