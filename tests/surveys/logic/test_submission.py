import pytest

from surveys.logic import AnswersError, read_submission
from tests.surveys.logic.forms import ask, check, form, group, repeat

FORM = form(
    ask("note", "hello"),
    group("about", ask("integer", "age"), ask("text", "name"), repeat("child", ask("select_multiple fruit", "liked"))),
)


def test_a_submission_becomes_an_answers_document():
    submission = read_submission(
        """<?xml version="1.0" encoding="ISO-8859-1"?>
        <data xmlns="http://example.org" xmlns:orx="http://openrosa.org/xforms" id="poll" version="3">
          <hello/>
          <about><child><liked>pear fig</liked></child><age/><name>Åse</name><child><liked/></child></about>
          <orx:meta><orx:instanceID>uuid:2</orx:instanceID><orx:deprecatedID>uuid:1</orx:deprecatedID></orx:meta>
        </data>""".encode("latin-1")
    )

    assert (submission.form_id, submission.version) == ("poll", "3")
    assert (submission.instance_id, submission.deprecated_id) == ("uuid:2", "uuid:1")
    assert check(FORM, submission.answers(FORM)).answers == {
        "age": None,
        "name": "Åse",
        "child": [{"@id": 1, "liked": ["pear", "fig"]}, {"@id": 2, "liked": None}],
    }


def test_what_does_not_fit_the_form_is_flagged_with_its_value():
    submission = read_submission(b"<data><extra><a>x</a></extra><about><age>old</age><age>3</age></about></data>")

    flags = check(FORM, submission.answers(FORM), refuse=False).flags

    assert [(flag.rule, flag.value) for flag in flags] == [("unknown", "x"), ("type", "old"), ("unknown", "3")]


def test_deep_nesting_is_flagged_like_any_unknown_field():
    submission = read_submission(b"<data>" + b"<a>" * 50_000 + b"x" + b"</a>" * 50_000 + b"</data>")

    assert submission.answers(FORM) == {"data/a": "x"}


@pytest.mark.parametrize(
    "xml",
    [b"", b"<data>", b'<!DOCTYPE d [<!ENTITY a "b">]><d>&a;</d>', b'<?xml version="1.0" encoding="x"?><d/>',
     pytest.param(b"<d>" + b" " * 10_000_000 + b"</d>", id="large")],
)  # fmt: skip
def test_xml_that_is_broken_too_large_or_has_entities_is_refused(xml):
    with pytest.raises(AnswersError):
        read_submission(xml)
