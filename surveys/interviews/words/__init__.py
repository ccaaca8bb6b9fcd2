"""The buttons and built-in messages of an interview in each language. The translations are model-written."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from surveys import logic
from surveys.logic.document import Text

_FILES = {file.name.removesuffix(".toml"): file for file in files(__name__).iterdir() if file.name.endswith(".toml")}


class Words(dict[str, str]):
    """By the keys of `en.toml`."""

    def translate(self, message: str) -> str:
        """A built-in English message in this language. The questionnaire's own come back unchanged."""
        for key, pattern in _english_patterns().items():
            if found := pattern.fullmatch(message):
                # Isolates keep a date or a number in one piece within right-to-left text.
                isolate = "{}" if self["code"] == "en" else "\u2068{}\u2069"
                return self[key].format(*map(isolate.format, found.groups()))
        return message

    def added(self, text: Text) -> str:
        """The translation of what `or_other` adds to a form. Blank for any other text, and in English."""
        key = next((key for key in ("engine_other", "engine_other_choice") if text == {"": ENGLISH[key]}), "")
        return self[key] if key and self is not ENGLISH else ""


def words_for(language: logic.Language | None) -> Words:
    """Found by the language's code or name. English stands in for one that has no translation."""
    if language is None:
        return ENGLISH
    code, name = language.code.lower().partition("-")[0], language.label.casefold()
    return next((words for words in map(_load, _FILES) if {code, name} & set(words["names"].split())), ENGLISH)


@cache
def _load(code: str) -> Words:
    return Words(tomllib.loads(_FILES[code].read_text("utf-8")), code=code)


ENGLISH = _load("en")


@cache
def _english_patterns() -> dict[str, re.Pattern[str]]:
    texts = {key: text for key, text in ENGLISH.items() if key.startswith(("engine_", "away_"))}
    return {key: re.compile(re.escape(text).replace(r"\{\}", "(.{1,300}?)")) for key, text in texts.items()}
