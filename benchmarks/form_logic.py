"""Times a step of an interview in a short form and a long one. Run as `python -m benchmarks.form_logic`."""

import json
from collections.abc import Callable
from datetime import date

from benchmarks.timing import Comparison, print_table, seconds
from surveys.logic import Choice, Form, Group, Interview, Item, Question, Questionnaire, check_answers

STEPS = 20


def poll(questions: int) -> Form:
    """Sections of five questions, each with a skip rule, a constraint, a calculation and an output."""
    sections: list[Item] = [Question(type="select_one", name="consent", choices="scale", label={"": "Agreed?"})]
    for n in range(questions // 5):
        items: list[Item] = [
            Question(type="select_one", name=f"a{n}", choices="scale", label={"": "How often?"}, required="yes"),
            Question(type="integer", name=f"b{n}", label={"": "Days?"}, relevant=f"${{a{n}}} < 4", constraint=". < 32"),
            Question(type="calculate", name=f"year{n}", calculation=f"${{b{n}}} * 12"),
            Question(type="decimal", name=f"c{n}", label={"": f"Cost of ${{year{n}}} days?"}, constraint=". >= 0"),
            Question(type="select_multiple", name=f"d{n}", choices="scale", label={"": "Which?"}),
            Question(type="text", name=f"e{n}", label={"": "Why?"}, relevant=f"selected(${{d{n}}}, '1')"),
        ]
        sections.append(Group(type="group", name=f"section{n}", relevant="${consent} = '1'", items=items))
    scale = [Choice(name=str(code), label={"": f"Level {code}"}) for code in range(1, 6)]
    return Form(Questionnaire(items=sections, choice_lists={"scale": scale}))


def step(form: Form, stored: str) -> str:
    """All that a request does: load the state, submit a page, draw the next, and save the state."""
    interview = Interview(form, json.loads(stored))
    assert interview.submit({interview.state["page"]: "1"})
    interview.page()
    return json.dumps(interview.state)


def middle_steps(questions: int) -> Callable[[], None]:
    form = poll(questions)
    halfway = json.dumps(Interview.start(form).state)
    for _ in range((questions - STEPS) // 10 * 5 + 1):
        halfway = step(form, halfway)

    def work() -> None:
        stored = halfway
        for _ in range(STEPS):
            stored = step(form, stored)

    return work


def main() -> None:
    short, long = (seconds(middle_steps(questions)) / STEPS for questions in (25, 500))
    print_table([Comparison("A step halfway through 500 questions", long, "The same in 25 questions", short, 0.5)])
    form = poll(500)
    answers = {node.key: "1" for node in form.nodes if node.shown}
    compiling = seconds(lambda: Form(form.questionnaire))
    checking = seconds(lambda: check_answers(form, answers, today=date(2026, 1, 1)))
    print(
        f"\nWith 500 questions, compiling takes {compiling * 1000:.3g} ms and a whole check {checking * 1000:.3g} ms."
    )


if __name__ == "__main__":
    main()
