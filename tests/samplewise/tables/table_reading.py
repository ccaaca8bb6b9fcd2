"""Short ways for these tests to read a file and look at the outcome."""

import pandas as pd
import pytest

from samplestats import InputError
from samplewise.tables import AmbiguousTable, ReadOptions, read_table


def read(content, filename="data.csv", **options):
    return read_table(content.encode() if isinstance(content, str) else content, filename, ReadOptions(**options))


def cells(table):
    """The frame as lists, with None for a blank."""
    return {name: [None if pd.isna(cell) else cell for cell in column] for name, column in table.frame.items()}


def values(content, filename="data.csv", **options):
    return cells(read(content, filename, **options))


def refusal(content, filename="data.csv", **options):
    with pytest.raises(InputError) as caught:
        read(content, filename, **options)
    return str(caught.value)


def questions(content, filename="data.csv", **options):
    with pytest.raises(AmbiguousTable) as caught:
        read(content, filename, **options)
    return {question.option: question for question in caught.value.questions}
