import csv
import io
import subprocess
import sys
from contextlib import suppress
from datetime import date, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from samplestats import InputError
from tests.samplewise.tables.table_reading import read, values

seeded = settings(derandomize=True, deadline=None, max_examples=150)

ROWS = st.lists(
    st.tuples(
        st.text('abé ,;|"\n', max_size=8).map(lambda text: f"x{text}x"),
        st.none() | st.integers(-(10**12), 10**12),
        st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
        st.dates(date(1900, 1, 1), date(2100, 1, 1)),
    ),
    min_size=1,
    max_size=8,
)


@seeded
@given(
    rows=ROWS,
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([("", "."), (",", "."), ("'", "."), ("", ","), (".", ","), ("\xa0", ",")]),
    dates=st.sampled_from([("%Y-%m-%d", None), ("%d %b %Y", None), ("%d.%m.%Y", None), ("%m/%d/%Y", "mdy")]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    title=st.sampled_from([[], [["Report"]], [["Plant 3, March"], ["By", "Ann"], []]]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_every_way_of_saving_a_table_gives_it_back(rows, separator, marks, dates, quoting, line_end, title, encoding):
    spell = str.maketrans(dict(zip(",.", marks, strict=True)))
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=line_end)
    writer.writerows([*title, ["text", "count", "amount", "day"]])
    for text, count, amount, day in rows:
        grouped = "" if count is None else f"{count:,}".translate(spell)
        writer.writerow([text, grouped, f"{amount:,.2f}".translate(spell), day.strftime(dates[0])])

    found = values(file.getvalue().encode(encoding), date_order=dates[1])

    assert list(found) == ["text", "count", "amount", "day"]
    expected = [(*row[:3], datetime.fromisoformat(row[3].isoformat())) for row in rows]
    assert list(zip(*found.values(), strict=True)) == expected


@seeded
@given(st.lists(st.floats(-1e14, 1e14), min_size=1, max_size=20))
def test_floats_are_read_to_the_last_digit(numbers):
    assert values("id,x\n" + "".join(f"1,{number!r}\n" for number in numbers))["x"] == numbers


PIECES = [*',,;\t|\n\n\n\r" .-%(a1207é', "NA", "Total", "1.250", "03/04/2026", "sep=;", "true", "kg", "10:30", "inf"]


@settings(seeded, max_examples=500)
@given(
    content=st.binary(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
    filename=st.sampled_from(["a.csv", "a.txt"]),
    header_row=st.sampled_from([None, None, 0, 1, 2]),
)
def test_any_content_gives_a_table_or_a_refusal(content, filename, header_row):
    with suppress(InputError):
        table = read(content, filename, header_row=header_row)
        assert table.frame.columns.is_unique
        assert table.place(len(table.frame) - 1).startswith("line ")


def test_importing_the_reader_loads_no_format_library():
    heavy = ["django", "chardet", "pyreadstat", "python_calamine", "pyarrow.parquet"]
    program = f"import sys, samplewise.tables; print([name for name in {heavy} if name in sys.modules])"

    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"
