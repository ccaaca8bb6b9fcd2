import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surveys.designer.guards import guarded, unguarded
from surveys.logic import Choice, walk
from surveys.logic.conditions import Condition, Conditions, tree_of
from surveys.logic.recoding import recode_everywhere
from surveys.logic.renaming import rename_everywhere, renamed
from tests.surveys.logic.forms import ask, questionnaire


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("${age} > ${age2} + ${page}", "${years} > ${age2} + ${page}"),
        ("${last-saved#age} = 'age'", "${last-saved#years} = 'age'"),
        ("${age} = ‘age’", "${years} = 'age'"),
        ("../age + /data/about/age", "../years + /data/about/years"),
        ("count(${member}[age < 18])", "count(${member}[years < 18])"),
        ("jr:choice-name(., '${age}')", "jr:choice-name(., '${years}')"),
        ("instance('t')/root/item[age = ${age}]/age", "instance('t')/root/item[age = ${years}]/age"),
        ("instance('t')/root/item[age = current()/../age]/x", "instance('t')/root/item[age = current()/../years]/x"),
    ],
)
def test_references_and_paths_follow_but_columns_and_quoted_text_do_not(before, after):
    assert renamed(before, {"age": "years"}) == after


def test_wording_follows_and_a_filter_s_column_stays():
    form = questionnaire(ask("select_one towns", "town", "Where in ${region}?", choice_filter="region = ${region}"))
    rename_everywhere(form, {"region": "area"})

    assert (form.items[0].label, form.items[0].choice_filter) == ({"": "Where in ${area}?"}, "region = ${area}")


def test_only_the_tests_of_that_list_follow_a_changed_code():
    form = questionnaire(
        ask("select_one regions", "region", default="north", constraint=". != 'south'"),
        ask("select_one towns", "town", choice_filter="region = ${region}"),
        ask("text", "why", relevant="selected(${region}, 'north') or ${town} = 'north'"),
    ).model_copy(deep=True)
    recode_everywhere(form, "regions", {"north": "south", "south": "north"})
    region, _, why = walk(form.items)

    assert (region.default, region.constraint) == ("south", ". != 'north'")
    assert why.relevant == "selected(${region}, 'south') or ${town} = 'north'"
    assert [town.extra["region"] for town in form.choice_lists["towns"]] == ["south", "south", "north"]


def test_a_cascade_follows_once_however_many_questions_share_it():
    filters = {"home": "region = ${home} or name = 'other'", "work": "${work}=region", "also": "region = ${home}"}
    for names in (["home"], ["work"], ["also", "also"]):
        towns = [ask("select_one towns", f"town{at}", choice_filter=filters[name]) for at, name in enumerate(names)]
        regions = [ask("select_one regions", name) for name in ("home", "work")]
        form = questionnaire(*regions, *towns).model_copy(deep=True)
        recode_everywhere(form, "regions", {"north": "south", "south": "north"})

        assert [town.extra["region"] for town in form.choice_lists["towns"]] == ["south", "south", "north"]


def test_the_same_people_are_asked_after_a_scale_is_turned_round():
    rules = {
        "${q} <= 2": "(${q} = '4' or ${q} = '3')",
        "not(${q}>3) and ${q} > 0": "not(${q} = '1') and ${q} > 0",
        "‘1’ = ${q} or 3 < ${q}": "${q} = '4' or ${q} = '1'",
        "${n} + ${q} = 2 or ${q} = 1 + ${n}": "${n} + ${q} = 2 or ${q} = 1 + ${n}",
    }
    asked = [ask("text", f"why{at}", relevant=rule) for at, rule in enumerate(rules)]
    form = questionnaire(ask("select_one s", "q"), *asked, choice_lists={"s": [Choice(name=code) for code in "4321"]})
    recode_everywhere(form, "s", dict(zip("1234", "4321", strict=True)))

    assert [item.relevant for item in form.items[1:]] == list(rules.values())


_NAMES = st.sampled_from(["age", "a.b", "."])
_CONDITIONS = st.one_of(
    st.builds(Condition, _NAMES, st.sampled_from(["answered", "blank"])),
    st.builds(Condition, _NAMES, st.sampled_from(["=", "!=", "has", "lacks"]), st.text("ab' ()", min_size=1)),
    st.builds(Condition, _NAMES, st.sampled_from(["<", ">=", "!="]), st.integers(-99, 99).map(str), st.just("number")),
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(_CONDITIONS, min_size=2, max_size=4), st.sampled_from(["and", "or"]))
def test_what_menus_write_they_read_back(parts, join):
    rule = Conditions(tuple(parts), join)
    questions = {"age": ask("integer", "age", missing={"-99": "refused", "98": "dont_know"})}

    assert unguarded(tree_of(guarded(rule, questions)), questions) == rule
