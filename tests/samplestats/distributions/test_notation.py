import pytest
import vl_convert
from hypothesis import given, settings
from hypothesis import strategies as st

from samplestats import InputError
from samplestats.distributions.joint import Dirichlet
from samplestats.distributions.notation import parse, parse_as, write
from samplestats.distributions.positive import Gamma
from samplestats.distributions.preview import preview

quick = settings(derandomize=True, deadline=None, max_examples=100)


@pytest.mark.parametrize("text", ["gamma(shape=2, rate=0.5)", " Gamma ( Rate = .5,shape=2e0, ) "])
def test_spacing_case_and_order_do_not_matter(text):
    assert write(parse(text, "prior")) == "gamma(shape=2, rate=0.5)"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("gamma", "not a distribution"),
        ("gama(shape=2, rate=1)", 'Did you mean "gamma"'),
        ("gamma(2, 1)", "Name every number"),
        ("gamma(shape=2, rate=0,5)", "decimal point"),
        ("gamma(shape=2)", "lacks rate"),
        ("gamma(shape=2, scale=1)", "does not take"),
        ("gamma(shape=2, shape=3)", "twice"),
        ("gamma(shape=exp(1), rate=1)", "Give a number"),
        ("normal(mean=nan, sd=1)", "finite"),
        ("beta(alpha=0, beta=0)", "improper"),
        ("uniform(min=0, max=inf)", "improper"),
        ("dirichlet(a=1, b=0)", "improper"),
        ("dirichlet(a=1)", "two labels"),
        ("uniform(min=2, max=1)", "min below the max"),
        ("pert(min=0, mode=3, max=2)", "mode between"),
        ("binomial(trials=2.5, p=0.5)", "whole number"),
        ("binomial(trials=2, p=1.5)", "at most 1"),
    ],
)
def test_bad_notation_is_refused_in_the_name_of_the_callers_parameter(text, complaint):
    with pytest.raises(InputError, match=complaint) as refusal:
        parse(text, "prior")

    assert refusal.value.parameter == "prior"


def test_another_family_than_the_one_needed_is_refused_with_the_form_to_use():
    with pytest.raises(InputError, match=r"Give gamma\(shape=…, rate=…\)"):
        parse_as(Gamma, "beta(alpha=1, beta=1)", "prior")


def test_labels_may_be_bare_or_in_either_quotes():
    prior = parse("""dirichlet(1=1, Don't know=2, 'a, b'=3, "5"" nail"=4)""", "prior")

    assert prior.values() == {"1": 1, "Don't know": 2, "a, b": 3, '5" nail': 4}


@quick
@given(st.dictionaries(st.text(), st.floats(min_value=1e-300, max_value=1e300), min_size=2))
def test_any_labels_and_numbers_are_read_back_exactly(weights):
    assert parse(write(Dirichlet(weights)), "prior").values() == weights


@quick
@given(st.text(alphabet="ab\"'=,. 1-e()\n"))
def test_any_text_is_read_or_refused(arguments):
    try:
        prior = parse(f"dirichlet({arguments})", "prior")
    except InputError:
        return
    assert min(prior.values().values()) > 0


@pytest.mark.parametrize(
    "text",
    [
        "beta(alpha=0.5, beta=0.5)",
        "gamma(shape=0.001, rate=0.001)",
        "poisson(rate=3)",
        "dirichlet(yes=3, no=5)",
        "normal_inverse_gamma(mean=0, strength=1, shape=2, scale=2)",
    ],
)
def test_a_preview_draws_the_density(text):
    spec = preview(text)

    assert max(point["density"] for point in spec["data"]["values"]) > 0
    assert "X-axis titled" in vl_convert.vegalite_to_svg(spec)
