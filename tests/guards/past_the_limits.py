"""Goes just past each limit of docs/reference/limits.md with little memory, and prints the refusals."""

import io
import json
import resource
import zipfile

import pandas as pd

import samplestats
from samplestats.core.arithmetic import parse_expression
from samplestats.core.model_formula import parse_formula
from samplewise.tables import read_table
from surveys import logic

MEMORY = 2**30


def workbook_unpacking_to(size):
    """Its directory says so. A reader unpacks no more of a part than the directory gives."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
        archive.filelist[0].file_size = size
    return file.getvalue()


def form_with(expression):
    question = {"name": "a", "type": "text", "label": {"": "A"}, "relevant": expression}
    return logic.Form(logic.Questionnaire.model_validate({"items": [question]}))


def bootstrap(resamples):
    return samplestats.bootstrap(data=pd.DataFrame({"x": [1.0, 2, 4]}), column="x", resamples=resamples)


PAST = {
    "file": lambda: read_table(bytes(500_000_001), "a.csv"),
    "unpacked": lambda: read_table(workbook_unpacking_to(2_000_000_001), "a.xlsx"),
    "rows": lambda: read_table(b"a\n" + b"1\n" * 20_000_001, "a.csv"),
    "columns": lambda: read_table((b"1," * 20_000 + b"1\n") * 2, "a.csv"),
    "line": lambda: read_table(b"a\n" + b"x" * 2_000_001 + b"\n", "a.csv"),
    "xlsform": lambda: logic.read_xlsform(bytes(20_000_001)),
    "unpacked xlsform": lambda: logic.read_xlsform(workbook_unpacking_to(200_000_001)),
    "submission": lambda: logic.read_submission(bytes(10_000_001)),
    "logic length": lambda: form_with(repr("x" * 19_999)),
    "logic depth": lambda: form_with("not(" * 121 + "1" + ")" * 121),
    "arithmetic length": lambda: parse_expression("1" * 2_001),
    "arithmetic depth": lambda: parse_expression("1+(" * 40 + "1" + ")" * 40),
    "model length": lambda: parse_formula("y~" + "x" * 4_999),
    "resamples": lambda: bootstrap(5_000_001),
}

if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    refusals = {}
    for name, attempt in PAST.items():
        try:
            attempt()
        except (samplestats.InputError, logic.FormError, logic.AnswersError) as error:
            refusals[name] = str(error)
    print(json.dumps(refusals))
