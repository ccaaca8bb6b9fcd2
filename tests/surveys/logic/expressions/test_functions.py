"""Unless a test says otherwise, each expected value is what the JavaRosa in pyxform's ODK Validate gives."""

import pytest

from surveys.logic import FormError, Table
from tests.surveys.logic.forms import ask, calculate, check, form, repeat

ROWS = [{"p": 10 * n, "inner": [{"z": 10 * n + 1}, {"z": 10 * n + 2}]} for n in (1, 2, 3)]


def run(outside="0", inside="0", **answers):
    inner = repeat("inner", ask("integer", "z"))
    rows = repeat("rep", ask("integer", "p"), inner, calculate("inside", inside))
    items = ask("text", "a"), ask("select_one towns", "town"), rows, calculate("outside", outside)
    return check(form(*items), {"rep": ROWS, "town": "moss", **answers})


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("indexed-repeat(${z}, ${rep}, 2, ${inner}, 1)", "21"),
        ("indexed-repeat(${p}, ${rep}, 4)", None),
        ("indexed-repeat(${p}, ${rep}, ${a})", "10"),
        ("${rep}[position() = 2]/p", "20"),
        ("${rep}[2]/p", None),
        ("count(${rep}[${p} > 10])", "2"),
        ("sum(${rep}[p > 10]/inner/z)", "106"),
        ("instance('towns')/root/item[name = ${town}]/region", "south"),
        ("count(instance('towns')/root/item['north' = region and name != 'alta'])", "1"),
        ("${a} = null", "1"),
        ("/data/town", "moss"),
        ("format-date(19787.75, '%d %H')", "05 18"),
        ("format-date('2021-01-03', '%W')", "2"),
        ("format-date('2021-12-31', '%W')", "1"),
        ("date(19787.75)", "2024-03-05T00:00:00.000Z"),
        ("number(date(-1.5))", "-1"),
        ("concat(pow(0, -1), log(0), sqrt(-1))", "Infinity-InfinityNaN"),
        ("round(distance('0 0;0 1'), 3)", "111318.845"),
        ("weighted-checklist(1, 5, 1, 2, 1, 4)", "0"),
        ("digest('a', 'MD5', 'hex')", "0cc175b9c0f1b6a831c399e269772661"),
        ("base64-decode('YQ==')", "a"),
        (r"regex('a-b', '[\w-\.]+')", "1"),
        ("regex('a|b', '[a||b]+')", "1"),
        ("regex('-', '[+--]')", "1"),
        (r"regex('é', '\p{Alpha}')", "0"),
    ],
)
def test_an_expression_outside_a_repeat(expression, expected):
    checked = run(outside=expression)

    assert (checked.answers["outside"], checked.flags) == (expected, [])


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("position(..)", ["1", "2", "3"]),
        ("sum(${z})", ["23", "43", "63"]),
        ("count(${rep})", ["1", "1", "1"]),
        ("count(../../rep)", ["3", "3", "3"]),
        ("sum(/data/rep/p)", ["10", "20", "30"]),
        ("indexed-repeat(${p}, ${rep}, position(..) - 1)", ["10", "10", "20"]),
        ("sum(${rep}[position() < position(current()/..)]/p)", ["0", "10", "30"]),
    ],
)
def test_an_expression_inside_a_repeat(expression, expected):
    assert [row["inside"] for row in run(inside=expression).answers["rep"]] == expected


def test_a_choice_name_is_its_label():
    assert run("jr:choice-name(${town}, '${town}')").answers["outside"] == "Moss"


def test_an_area_is_in_square_metres():
    # At the equator a thousandth of a degree is 111.319 m, so this square has 12,392 m².
    assert run("round(area('0 0;0 0.001;0.001 0.001;0.001 0;0 0'))").answers["outside"] == "12392"


def test_a_pattern_that_backtracks_for_ever_is_stopped():
    checked = run("regex(${a}, '(a|aa)+')", a="a" * 80 + "!")

    assert "too long" in checked.flags[0].message


@pytest.mark.parametrize("pattern", ["(", "((a{999}){999}){999}", "(?x)(a{999}) {999}"])
def test_a_broken_or_enormous_pattern_is_refused_at_import(pattern):
    with pytest.raises(FormError, match="pattern"):
        run(f"regex(${{a}}, '{pattern}')")


def test_nested_searches_of_a_table_are_cut_short(monkeypatch):
    monkeypatch.setattr("surveys.logic.limits.PREDICATE_TESTS", 5000)
    rows = "count(instance('t')/root/item[{} > 0])"
    table = Table(columns=["n"], rows=[[str(n)] for n in range(1000)])
    nested = form(calculate("x", rows.format(rows.format(rows.format("n")))), lookups={"t.csv": table})

    assert "too many rows" in check(nested, {}).flags[0].message
