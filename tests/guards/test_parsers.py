"""Generated XLSForms, interviews from devices and pasted cells. The other parsers have such tests beside their own."""

import json
from contextlib import suppress
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from samplestats import InputError
from samplewise.tables import ReadOptions, read_table
from surveys import logic
from surveys.logic.xlsform.sheets import write_sheets
from tests.surveys.samples import QUESTIONS, small_xlsform

seeded = settings(derandomize=True, deadline=None, max_examples=100)

TYPES = ["text", "integer", "calculate", "range", "select_one l", "select_multiple l or_other", "select_one", "rank l"]
TYPES += ["select_one_from_file f.csv", "select_one ${a}", "begin_group", "end_group", "begin repeat", "end repeat", ""]
COLUMNS = ["relevant", "calculation", "constraint", "repeat_count", "choice_filter", "default", "required", "trigger"]
COLUMNS += ["parameters", "appearance", "label::fr (fr)", "label::", "media::image", "bind::x", "name", "::", ""]
CELLS = ["", "a", "b", "${a}", "${b} > 1", "${", "1e999", "yes", "start=1 end=0 step=0", "seed=x", "table-list", "²"]
cells = st.sampled_from(CELLS)
SMALL = small_xlsform()
FORM = logic.Form(
    logic.read_xlsform(small_xlsform([*QUESTIONS, ["begin_repeat", "kids"], ["geopoint", "at", "At"], ["end_repeat"]]))
)


@seeded
@given(
    columns=st.lists(st.sampled_from(COLUMNS), min_size=2, max_size=2),
    rows=st.lists(st.tuples(st.sampled_from(TYPES), cells, cells), max_size=4),
    choices=st.lists(st.tuples(cells, cells), max_size=2),
)
def test_any_sheets_give_a_form_that_survives_export_or_a_refusal(columns, rows, choices):
    survey = [[kind, name, "Label", *more] for name, (kind, *more) in zip("abcd", rows, strict=False)]
    lists = [["list_name", "name", "label"], *(["l", *each] for each in choices)]
    try:
        read = logic.read_xlsform(
            write_sheets({"survey": [["type", "name", "label", *columns], *survey], "choices": lists})
        )
        logic.Form(read)
    except logic.FormError:
        return
    assert logic.variables(logic.Form(logic.read_xlsform(logic.write_xlsform(read)))) == logic.variables(
        logic.Form(read)
    )


@seeded
@given(st.integers(0, len(SMALL) - 1), st.binary(min_size=1, max_size=4))
def test_a_damaged_workbook_is_read_or_refused(at, damage):
    damaged = SMALL[:at] + damage + SMALL[at + len(damage) :]
    with suppress(logic.FormError):
        logic.read_xlsform(damaged)
    with suppress(InputError):
        read_table(damaged, "a.xlsx")


NAMES = st.sampled_from(["trust", "about", "age", "moved", "news", "kids", "at", "meta", "instanceID", "other"])
VALUES = st.sampled_from(["", "yes", "tv web", "-99", "1e999", "NaN", "2021-02-30", "1 2 3 4", "&#0;", "&x;", "<", "²"])
elements = st.recursive(
    VALUES, lambda inner: st.lists(st.builds("<{0}>{1}</{0}>".format, NAMES, inner), max_size=3).map("".join)
)


@seeded
@given(elements)
def test_any_xml_gives_answers_that_can_be_stored_or_a_refusal(body):
    with suppress(logic.AnswersError):
        sent = logic.read_submission(f'<data id="a">{body}</data>'.encode())
        assert "\\u0000" not in json.dumps(
            logic.check_answers(FORM, sent.answers(FORM), today=date(2026, 1, 1)).answers, allow_nan=False
        )


@seeded
@given(st.lists(st.tuples(st.integers(-999, 999), st.from_regex(r"é[a-z,;']{0,5}", fullmatch=True)), min_size=1))
def test_pasted_cells_come_back_as_they_were_copied(rows):
    pasted = "count\tplace\r\n" + "".join(f"{count}\t{place}\r\n" for count, place in rows)

    table = read_table(pasted.encode(), "Pasted cells.txt", ReadOptions(encoding="utf-8"))

    assert list(table.frame.itertuples(index=False, name=None)) == rows
