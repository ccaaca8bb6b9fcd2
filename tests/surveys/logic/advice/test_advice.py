import pytest

from surveys.logic import Choice, Question
from surveys.logic.advice import advise
from tests.surveys.logic.forms import ask, calculate, group, questionnaire
from tests.surveys.logic.samples import sample

AGREEMENT = "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree"
JOBS = "|".join(f"Job {letter}" for letter in "abcdefghijkl")


def rules(*items, **more):
    return [(advice.rule, advice.name) for advice in advise(questionnaire(*items, **more))]


def rules_on(label, choices=""):
    """A question with these choices, or a number."""
    listed = [
        Choice(name=str(at), label={"": text}, missing="dont_know" if text == "Don't know" else None)
        for at, text in enumerate(choices.split("|"))
    ]
    question = ask("select_one list" if choices else "integer", "q", label)
    return [rule for rule, _ in rules(question, choice_lists={"list": listed})]


@pytest.mark.parametrize(
    ("rule", "label", "choices"),
    [
        ("two_in_one", "How satisfied are you with your pay and working hours?", AGREEMENT),
        ("two_in_one", "The staff were friendly and helpful.", AGREEMENT),
        ("two_in_one", "The staff are friendly and the rooms are clean.", AGREEMENT),
        ("two_in_one", "I like my job but I distrust my manager", AGREEMENT),
        ("two_in_one", "The council listens and the mayor keeps to the budget", AGREEMENT),
        ("two_in_one", "My room was spacious and very quiet", AGREEMENT),
        ("two_in_one", "The app saves time and is easy to learn", AGREEMENT),
        ("two_in_one", "The food and the service were good", AGREEMENT),
        ("two_in_one", "Do you agree or disagree that taxes are high and wages are low?", AGREEMENT),
        ("two_in_one", "Are the staff friendly and are the rooms clean?", "Yes|No"),
        ("two_in_one", "Do you own a car, and do you drive to work?", "Yes|No"),
        ("two_in_one", "Should the city cut taxes and build schools?", "Yes|No"),
        ("leading", "Don't you think that taxes are too high?", "Yes|No"),
        ("leading", "Most experts agree that it works. Will you try it?", "Yes|No"),
        ("leading", "Do you agree that the park should close?", "Yes|No"),
        ("leading", "Did you use our excellent new app?", "Yes|No"),
        ("many_choices", "What is your job?", JOBS),
        ("no_way_out", "What is your main source of news?", "Radio|Television|Papers"),
        ("no_way_out", "Do you approve of the mayor?", "Yes|No"),
        ("ranges", "Age?", "18-25|25-35|36 or older"),
        ("ranges", "Age?", "Under 18|19 to 24|25+"),
        ("ranges", "Price?", "Less than $1,000|More than $1,000"),
        ("ranges", "Children?", "0|1-2|4-5"),
        ("unbalanced", "How was it?", "Excellent|Very good|Good|Fair|Poor"),
        ("unbalanced", "How do you feel?", "Very satisfied|Satisfied|Dissatisfied"),
        ("no_unit", "How far is your workplace?", ""),
        ("no_unit", "How many hours do you work?", ""),
        ("no_unit", "What is your income per month?", ""),
    ],
)
def test_a_poor_question_gets_its_advice(rule, label, choices):
    assert rules_on(label, choices) == [rule]


@pytest.mark.parametrize(
    ("label", "choices"),
    [
        ("Did you travel between May and June?", "Yes|No"),
        ("When I am ill and the clinic is shut, I know where to go", AGREEMENT),
        ("Trains between the airport and the city are reliable", AGREEMENT),
        ("My family and I feel welcome here", AGREEMENT),
        ("Prices are rising more and more", AGREEMENT),
        ("Men and women are treated alike here", AGREEMENT),
        ("I have read the notice and I want to take part", "Yes|No"),
        ("How satisfied are you with health and safety?", AGREEMENT),
        ("Do you agree or disagree that the park should close?", "Agree|Disagree"),
        ("Do you agree that the park should close?", AGREEMENT),
        ("Do you agree to take part?", "Yes|No"),
        ("Why don't you take the bus?", "Slow|Dear|Another reason"),
        ("How likely is it?", "|".join(map(str, range(11)))),
        ("Do you approve of the mayor?", "Yes|No|Don't know"),
        ("Age?", "Under 18|18-24|25 to 64|65+"),
        ("Price?", "Up to $999|$1,000 to under $5,000|$5,000 or more"),
        ("Size?", "0 - 1.4|1.5 - 2.9|Over 2.9"),
        ("Wait?", "1-6 days|1-3 weeks|1-2 months"),
        ("How safe?", "Very safe|Safe|Fairly safe|Not safe"),
        ("How far is your workplace, in km?", ""),
        ("How many hours do you work in a typical week?", ""),
        ("How many children do you have?", ""),
    ],
)
def test_a_sound_question_gets_none(label, choices):
    assert rules_on(label, choices) == []


def test_a_sensitive_question_is_fine_at_the_end():
    religion, others = ask("text", "faith", "What is your religion?"), [ask("text", f"q{at}") for at in range(6)]

    assert rules(religion, *others) == [("sensitive_early", "faith")]
    assert rules(*others, religion) == []


@pytest.mark.parametrize(
    ("rule", "reachable"),
    [
        ("false()", False),
        ("${a} = 'maybe'", False),
        ("${a} = 'yes' and ${a} = 'no'", False),
        ("${n} > 5 and ${n} < 6", False),
        ("selected(${m}, 'fig') and not(selected(${m}, 'fig'))", False),
        ("${later} = 'yes'", False),
        ("${a} = 'yes' or ${a} = 'maybe'", True),
        ("${n} >= 5 and ${n} <= 5", True),
        ("selected(${m}, 'fig') and selected(${m}, 'kiwi')", True),
        ("${later} != 'yes'", True),
        ("${sum} = 3", True),
    ],
)
def test_a_question_that_no_answers_reach_is_found(rule, reachable):
    before = [ask("select_one yes_no", "a"), ask("integer", "n"), ask("select_multiple fruit", "m")]
    found = rules(*before, ask("text", "q", relevant=rule), ask("select_one yes_no", "later"), calculate("sum", "${n}"))

    assert found == ([] if reachable else [("unreachable", "q")])


def test_unreachability_passes_through_groups_and_along_chains():
    inner = group("g", ask("text", "b", relevant="${a} = 'no'"), relevant="${a} = 'yes'")
    found = rules(ask("select_one yes_no", "a"), inner, ask("text", "c", relevant="${b} != ''"))

    assert found == [("unreachable", "b"), ("unreachable", "c")]


@pytest.mark.parametrize(("french", "found"), [({}, [("untranslated", "")]), ({"fr": "Nom ?"}, [])])
def test_a_missing_translation_is_found(french, found):
    questions = [Question(type="text", name="a", label={"en": "Name?", **french}, hint={"en": "1-10"})]

    assert rules(*questions, languages=["en", "fr"]) == found


@pytest.mark.parametrize(("count", "found"), [(40, []), (150, [("too_long", "")])])
def test_a_long_interview_is_found(count, found):
    label = "Have you been to the library in the last twelve months?"

    assert rules(*(ask("select_one yes_no", f"q{at}", label) for at in range(count))) == found


def test_consent_does_not_make_a_long_interview_short():
    asked = [ask("select_one yes_no", f"q{at}", "Have you been to the library in the last year?") for at in range(150)]

    assert rules(ask("acknowledge", "ok"), group("all", *asked, relevant="${ok} != ''")) == [("too_long", "")]


def test_a_well_made_poll_gets_little_advice():
    assert [(each.rule, each.name) for each in advise(sample("opinion_poll.xlsx"))] == [
        ("no_unit", "security_spending")
    ]
