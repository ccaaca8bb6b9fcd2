"""Which of the words in a data set's formulas and parameters stand for an erased person, and for nobody else."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from samplewise.erasure import Mentions, Rows

_TEST = re.compile(
    r"""(?:`(?P<quoted>[^`]+)`|(?P<bare>[\w.]+))\s*(?:,|[!=]?=|<>)\s*(?P<text>"[^"]+"|'[^']+'|“[^”]+”)""",
)
"""A column and the text that it is tested for, as in `contains(name, "Lovel")` or `surname != "Lovelace"`."""


class Wording:
    def __init__(self, steps: Sequence[Mapping[str, Any]], params: Sequence[object], mentions: Mentions) -> None:
        formulas = [step["formula"] for step in steps if "formula" in step]
        tests = ((each["quoted"] or each["bare"], each["text"][1:-1]) for each in _TEST.finditer("\n".join(formulas)))
        self.tests = {(column, text) for column, text in tests if mentions.has_part(text)}
        # Elsewhere in a formula a word is only a word, as in `if(age < 30, "Young", "Old")`.
        words = mentions.found_in(formulas) - mentions.unmistakable
        self.whole = mentions.only(mentions.found_in([steps, params]) - words)
        self.theirs, self.others = set(self.whole.unmistakable), set[str]()

    def compare(self, frame: pd.DataFrame, rows: Rows) -> None:
        """With a table in which these rows are theirs."""
        if self.whole:
            self.theirs |= self.whole.found_in_table(frame[rows])
            self.others |= self.whole.found_in_table(frame[~rows])
        for column, text in self.tests:
            if column in frame:
                holds = frame[column].astype(str).str.casefold().str.contains(text.casefold(), regex=False).to_numpy()
                self.theirs |= {text} if holds[rows].any() else set()
                self.others |= {text} if holds[~rows].any() else set()

    @property
    def theirs_alone(self) -> Mentions:
        return Mentions(self.theirs - self.others, set())
