"""Coded columns in words."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from samplestats.core.columns import level_text, levels
from samplewise.tables.table import Table


def words_for(table: Table, name: str) -> dict[str, str]:
    """Each code's label. One that several codes share, or that reads as another code, is followed by its own."""
    labels = {level_text(code): label for code, label in table.value_labels.get(name, {}).items() if label}
    uses = Counter(labels.values())
    return {
        code: f"{label} ({code})" if uses[label] > 1 or (label != code and _could_be_code(label, labels)) else label
        for code, label in labels.items()
    }


def _could_be_code(label: str, labels: dict[str, str]) -> bool:
    return label.isdecimal() and label in labels


def in_words(table: Table, name: str, cells: "pd.Series[Any] | None" = None) -> "pd.Series[Any] | None":
    """A column, or other `cells` with its codes, as labels: numbers in their order, and text in the codebook's."""
    if not (words := words_for(table, name)):
        return None
    cells = table.frame[name] if cells is None else cells
    codes, found = levels(cells)
    texts = [level_text(level) for level in found]
    order = [*texts, *words] if cells.dtype.kind in "iuf" else [*words, *texts]
    taken = set(words.values())
    shown = {code: words.get(code) or (f"{code} (no label)" if code in taken else code) for code in order}
    place = {code: at for at, code in enumerate(shown)}
    positions = np.array([*(place[text] for text in texts), -1])[codes]
    labelled = pd.Categorical.from_codes(positions, pd.Index(list(shown.values()), dtype=str), ordered=True)
    return pd.Series(labelled, cells.index, name=name)
