import pytest

from surveys.logic import Questionnaire, walk


class Designer:
    """One editor at work over the API, who remembers the revision that they last saw."""

    def __init__(self, client, survey):
        self.client, self.address = client, f"/api/v1/surveys/{survey}/questionnaire/"
        self.read()

    def read(self):
        self.state = self.get("versions/draft/").json()
        return self

    def get(self, path, **query):
        return self.client.get(self.address + path, query)

    def post(self, path, **body):
        sent = {"revision": self.state["revision"], **body}
        reply = self.client.post(self.address + path, sent, format="multipart" if "file" in body else "json")
        self.state = reply.json() if "questionnaire" in reply.json() else self.state
        return reply

    def attempt(self, action, **fields):
        return self.post("edits/", edit={"action": action, **fields})

    def edit(self, action, **fields):
        reply = self.attempt(action, **fields)
        assert reply.status_code == 200, reply.json()
        return self.state["item"]

    def add(self, kind, name, after="", choices=None, **fields):
        made = self.edit("add", kind=kind, item=after)
        self.edit("update", item=made, name=name, choices=choices, fields={"label": {"": f"{name}?"}, **fields})

    def publish(self):
        reply = self.post("versions/")
        assert reply.status_code == 200, reply.json()

    @property
    def questionnaire(self):
        return Questionnaire.model_validate(self.state["questionnaire"])

    @property
    def items(self):
        return {item.name: item for item in walk(self.questionnaire.items)}

    def remarks(self, level):
        return [remark for remark in self.state["remarks"] if remark["level"] == level]


@pytest.fixture
def ada(api, survey):
    """Has drafted `trust`, `why` (asked after a no) and `age`."""
    designer = Designer(api, survey)
    designer.add("yes_no", "trust")
    designer.add("text", "why", relevant="${trust} = 'no'")
    designer.add("integer", "age")
    return designer


@pytest.fixture
def bob(ada, api_as, admin, survey):
    return Designer(api_as(admin), survey)
