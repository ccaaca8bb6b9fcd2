"""The one reader of table files, for every upload and for the command. It needs no Django.

Each format's library loads when a file of that format is read.
"""

from samplewise.tables.limits import MAX_FILE_BYTES
from samplewise.tables.options import ReadOptions
from samplewise.tables.questions import AmbiguousTable, Question, Reading
from samplewise.tables.reading import EXTENSIONS, read_table
from samplewise.tables.table import Code, Table

__all__ = [
    "EXTENSIONS",
    "MAX_FILE_BYTES",
    "AmbiguousTable",
    "Code",
    "Question",
    "ReadOptions",
    "Reading",
    "Table",
    "read_table",
]
