import pytest

from samplewise.accounts.tokens import create_token


@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        ("{}", "name", "required"),
        ('{"name": "a", "nmae": "b"}', "nmae", "not a field"),
        ('{"name": "a\\u0000"}', "name", "null character"),
        ('{"name": [{"a": "\\ud800"}]}', "name", "surrogate"),
        ('{"\\ud800": 1}', "The body", "surrogate"),
        ("[]", None, "dictionary"),
        ("{", None, "parse error"),
        ("[" * 100_000, None, "nested"),
    ],
    ids=range(8),
)
def test_a_bad_body_gets_a_400_that_names_the_cause(editor, api_as, body, field, words):
    reply = api_as(editor).post("/api/v1/tokens/", body, content_type="application/json")

    assert (reply.status_code, reply.json()["code"], reply.json()["field"]) == (400, "invalid", field)
    assert words in reply.json()["detail"]


@pytest.mark.parametrize("path", ["nothing/", "jobs/1/", f"jobs/{10**30}/"])
def test_what_does_not_exist_is_a_404_in_json(editor, api_as, path):
    assert api_as(editor).get(f"/api/v1/{path}").json()["code"] == "not_found"


def test_following_next_gives_every_row_once(editor, api_as):
    api, url, names = api_as(editor), "/api/v1/tokens/?limit=2", []
    for name in "abcd":
        create_token(by=editor, name=name)
    while url:
        page = api.get(url).json()
        url, names = page["next"], names + [row["name"] for row in page["results"]]

    assert names == ["d", "c", "b", "a", "Tests"]
