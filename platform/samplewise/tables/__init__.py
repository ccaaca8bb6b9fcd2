"""The one reader of table files, for every upload and for the command. It needs no Django.

pandas, pyarrow and each format's library load when a file is read, not when this package is imported.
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
