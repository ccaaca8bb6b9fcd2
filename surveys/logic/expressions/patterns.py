"""The `regex` function: Java's reading of a pattern, bounded in size and time."""

from collections.abc import Iterator
from functools import lru_cache

import regex

from surveys.logic import limits
from surveys.logic.expressions.values import EvaluationError, Value, string

# Java's shorthand and POSIX classes hold ASCII only, while those such as \p{L} hold all of Unicode.
_CLASSES = {"d": "0-9", "w": "a-zA-Z0-9_", "s": r" \t\n\x0b\f\r"}
_POSIX = ("Alpha", "Alnum", "Digit", "Lower", "Upper", "Punct", "Space", "Blank", "Print", "Graph", "XDigit")
_TOKEN = regex.compile(r"\\Q.*?(?:\\E|$)|\\[pP]\{\w+\}|\\.|\{[0-9]+(?:,[0-9]*)?\}|.", regex.DOTALL)
_SET = regex.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]", regex.DOTALL)


def _translated(pattern: str) -> Iterator[str]:
    sets, previous = 0, ""
    for token in _TOKEN.findall(pattern):
        sets = max(sets + (token == "[") - (token == "]"), 0)
        if token.startswith(r"\Q"):
            yield regex.escape(token[2:].removesuffix(r"\E"))
        elif token[0] == "\\" and (members := _CLASSES.get(token[1:].lower())):
            yield f"[{'^' * token.isupper()}{members}]"
        elif token[3:-1] in _POSIX and token.startswith(r"\p"):
            yield rf"[[:{token[3:-1].lower()}:]&&\p{{ASCII}}]"
        else:
            # Doubled, these are operators on sets here, and plain characters in Java.
            yield "\\" + token if sets and token in "|~-" and token == previous else token
        previous = token


def _written_out_size(pattern: str) -> int:
    """Compiling writes counted repetitions out, so nested counts could fill the memory before any timeout."""
    sizes, last = [0], 0
    for token in _TOKEN.findall(_SET.sub("x", pattern)):
        if token == "(":
            sizes.append(0)
        elif token == ")" and len(sizes) > 1:
            last = sizes.pop()
            sizes[-1] += last
        elif token[0] == "{" and len(token) > 1:
            times = max(int(token[1:-1].partition(",")[0][:9]), 1)
            sizes[-1] += last * (times - 1)
            last *= times
        else:
            last = 1
            sizes[-1] += 1
    return sum(sizes)


@lru_cache(maxsize=256)
def compile_pattern(pattern: str) -> regex.Pattern[str]:
    # Verbose mode would let spaces and comments hide a count from the measure of size.
    if regex.search(r"\(\?(#|[\w-]*x)", pattern):
        raise EvaluationError("The pattern uses comments or the x flag. Write it without them.")
    if len(pattern) > limits.EXPRESSION_LENGTH or _written_out_size(pattern) > limits.PATTERN_SIZE:
        raise EvaluationError("The pattern is too large. Use smaller counts in its braces.")
    try:
        return regex.compile("".join(_translated(pattern)), regex.VERSION1)
    except (regex.error, RecursionError, ValueError) as error:
        raise EvaluationError(f"The pattern cannot be read: {error}.") from None


def matches(text: Value, pattern: Value) -> bool:
    try:
        return bool(compile_pattern(string(pattern)).fullmatch(string(text), timeout=limits.PATTERN_SECONDS))
    except TimeoutError:
        raise EvaluationError("The pattern took too long to match. Simplify it.") from None
