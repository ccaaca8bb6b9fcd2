import json
from datetime import date

import pytest

from surveys.logic import Choice, Form, Group, Question, Questionnaire, check_answers
from tests.shared_files import shared_file

CASES = json.loads(shared_file("xlsforms/expressions.json").read_text())


def question(name, kind):
    listed = kind in ("select_one", "select_multiple", "rank")
    return Question(type=kind, name=name, label={"": name}, choices="list" * listed)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["expression"])
def test_an_expression_gives_what_javarosa_stores(case):
    items, answers = [], {}
    for name, answer in case.get("answers", {}).items():
        asked = question(name, case.get("types", {}).get(name, "text"))
        if isinstance(answer, list):
            items.append(Group(type="repeat", name=f"{name}_rows", items=[asked]))
            answers[f"{name}_rows"] = [{name: each} for each in answer]
        else:
            items.append(asked)
            answers[name] = answer
    items.append(Question(type="calculate", name="result", calculation=case["expression"]))
    form = Form(Questionnaire(items=items, choice_lists={"list": [Choice(name="a")]}))

    checked = check_answers(form, answers, today=date(2027, 1, 2))

    assert (checked.answers["result"] or "") == case["expect"]
    assert "logic" not in [flag.rule for flag in checked.flags]
