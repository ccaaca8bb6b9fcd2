from urllib.parse import urlencode

import pytest
from django.http import QueryDict
from django.template.loader import render_to_string
from hypothesis import given, settings
from hypothesis import strategies as st

import samplestats
from samplestats import InputError
from samplestats.core import kinds
from samplestats.distributions.notation import parse
from samplewise.methods.controls.base import Typed
from samplewise.methods.controls.distribution import Distribution
from samplewise.methods.controls.single import Number
from samplewise.methods.forms import MethodForm, settings_in_words
from tests.browsing import inputs_of
from tests.every_kind import METHOD

COLUMNS = [
    {"name": "hours", "label": "", "kind": "number", "blanks": 0, "levels": None},
    {"name": "depot", "label": "Where from", "kind": "text", "blanks": 0, "levels": ["East", "North"]},
]


def drawn(form):
    return render_to_string("cotton/method_fields.html", {"form": form})


def sent(inputs):
    form = MethodForm(METHOD, QueryDict(urlencode({"column": "hours"} | inputs, doseq=True)), columns=COLUMNS)
    form.is_valid()
    return form


def test_a_filled_form_sends_back_what_it_was_filled_with():
    html = drawn(MethodForm(METHOD, columns=COLUMNS, params=METHOD.example.params))
    form = sent(inputs_of(html))

    assert form.params == METHOD.example.params
    assert list(form.params["models"]) == ["z", "a"]
    assert "<b>" not in html
    assert inputs_of(drawn(form)) == inputs_of(html)


def test_an_untouched_form_gives_the_defaults_and_asks_for_what_is_needed():
    form = sent(inputs_of(drawn(MethodForm(METHOD, columns=COLUMNS))))

    assert form.errors == {"column": ["Measurement is needed."]}
    assert form.params == {"statistic": "mean", "exact": True, "draws": 1000}
    assert not form.unfolded


def test_points_separate_thousands_in_a_whole_number():
    assert sent({"draws": "10.000"}).params["draws"] == 10_000


def test_only_suitable_columns_are_offered():
    form = MethodForm(METHOD, columns=COLUMNS)

    assert "depot" not in str(form["column"])
    assert "depot: Where from" in str(form["by"])


def test_a_field_that_does_not_apply_is_neither_checked_nor_used():
    assert sent({"statistic": "mean", "at_share": "nonsense"}).is_valid()
    assert "at_share" not in sent({"statistic": "mean", "at_share": "50"}).params


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"statistic": "quantile", "at_share": "150"}, "Share is 150. Give a percentage above 0% and below 100%."),
        ({"draws": "2.5"}, "Draws is 2.5. Give a whole number at least 1."),
        ({"periods.0": "1,250"}, 'Entry 1: Periods is "1,250", which can be read in two ways. Write 1250 or 1.250.'),
        ({"periods.0": "1", "periods.x": "nan"}, 'Entry 2: Periods is "nan". Give a number.'),
        ({"prior.family": "beta", "prior.with.alpha": "1"}, "Fill in Beta."),
        ({"models.0.value.p": "5"}, "Row 1: fill in Name, or remove the row."),
        ({"targets.0.key": "depot", "targets.0.value.0.key": "East"}, "depot: fill in Levels, or remove the row."),
        (
            {"models.0.key": "a", "models.0.value.p": "5", "models.1.key": "a", "models.1.value.p": "6"},
            'Models has "a" twice. Give it once.',
        ),
    ],
)
def test_a_slip_is_named_beside_its_field_and_the_input_is_kept(inputs, message):
    form = sent(inputs)

    assert list(form.errors.values()) == [[message]]
    assert set(inputs.values()) <= {text for texts in inputs_of(drawn(form)).values() for text in texts}


@pytest.mark.parametrize(
    ("text", "number"), [("0,5", 0.5), ("1 000", 1000), ("1,234.5", 1234.5), ("−2", -2), ("51%", 0.51), ("1E3", 1000)]
)
def test_numbers_are_read_as_people_type_them(text, number):
    assert Number(kinds.Number("x")).read(Typed([text])) == number


@settings(derandomize=True, deadline=None)
@given(st.floats(-1e300, 1e300), st.booleans())
def test_a_number_survives_its_field_exactly(value, percent):
    control = Number(kinds.Number("x", percent=percent))

    assert float(control.read(control.write(value))) == value


def test_a_refusal_from_a_job_lands_beside_its_field_in_the_forms_words():
    form = MethodForm(METHOD, columns=COLUMNS, params=METHOD.example.params)
    form.refuse(InputError("draws", 'is too few for at_share in "at_share".'))

    assert form.errors == {"draws": ['Draws is too few for "Share" in "at_share".']}
    assert form.unfolded


def test_settings_are_stated_by_label():
    stated = dict(settings_in_words(METHOD, METHOD.example.params))

    assert (stated["Statistic"], stated["Share"], stated["Exact"]) == ("A quantile", "7%", "No")
    assert stated["Targets"] == "depot: (St. Ives: 0.4; <b>: 0.6)"


def test_a_prior_is_drawn_as_it_is_filled_in(editor, pages_as):
    def preview(**numbers):
        query = {"family": "beta"} | {f"with.{name}": number for name, number in numbers.items()}
        return pages_as(editor).get("/controls/preview/", query).text

    assert "Beta with alpha 2 and beta 5" in preview(alpha=2, beta=5)
    assert "Alpha is 0. Give a number above 0." in preview(alpha=0, beta=5)


def stated_as_a_range(family, lower, upper):
    inputs = {"family": family, "range.lower": lower, "range.upper": upper, "range.confidence": "95", "with.sd": "7"}
    return Distribution("Prior", ()).read(Typed.sent((name, [text]) for name, text in inputs.items()))


def test_a_range_decides_the_parameters():
    prior = parse(stated_as_a_range("normal", "80.4", "119.6"), "prior")

    assert prior.values() == pytest.approx({"mean": 100, "sd": 10}, rel=1e-4)


@pytest.mark.parametrize(
    ("ends", "problem"), [(("5", "2"), "High end is 2"), (("5", ""), "Fill in High end"), (("0", "2"), "Low end is 0")]
)
def test_a_bad_range_is_refused_in_the_forms_words(ends, problem):
    with pytest.raises(InputError, match=problem):
        stated_as_a_range("gamma", *ends)


def test_distributions_are_stated_in_words():
    stated = settings_in_words(samplestats.find_method("simulate"), {"variables": {"a": "gamma(shape=9, rate=1.5)"}})

    assert stated == [("Variables", "a: Gamma with shape 9 and rate 1.5")]
