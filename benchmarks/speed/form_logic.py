"""Times a step of an interview in a short form and a long one."""

import json
import tempfile
from collections.abc import Callable
from datetime import date
from pathlib import Path
from statistics import median
from time import perf_counter
from uuid import uuid4

import httpx

from benchmarks.timing import Comparison, print_table, seconds
from surveys.logic import Choice, Form, Group, Interview, Item, Question, Questionnaire, check_answers, write_xlsform
from tests.live import Site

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


def lead_in(questions: int) -> int:
    """How many pages come before the steps that are timed."""
    return (questions - STEPS) // 10 * 5 + 1


def web_step(api: httpx.Client, questions: int) -> float:
    """The median time for a respondent to post a page and get the next, halfway through the form."""
    xlsform = {"xlsform": ("poll.xlsx", write_xlsform(poll(questions).questionnaire))}
    survey = api.post("surveys/", data={"name": "Poll"}, files=xlsform).json()["id"]
    wave = api.post(f"surveys/{survey}/waves/", json={"name": "Wave"}).json()["id"]
    link = api.post(f"waves/{wave}/public-links/", json={"name": "Link"}).json()["url"]
    times = []
    with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as browser:
        for _ in range(3):
            address, page = browser.post(link, data={"key": str(uuid4())}).url, "consent"
            for at in range(lead_in(questions) + STEPS):
                start = perf_counter()
                reply = browser.post(address, data={"page": page, f"answer:{page}": "1"})
                times += [perf_counter() - start] * (at >= lead_in(questions))
                page = reply.url.params["page"]
    return median(times)


def middle_steps(questions: int) -> Callable[[], None]:
    form = poll(questions)
    halfway = json.dumps(Interview.start(form).state)
    for _ in range(lead_in(questions)):
        halfway = step(form, halfway)

    def work() -> None:
        stored = halfway
        for _ in range(STEPS):
            stored = step(form, stored)

    return work


def main() -> None:
    short, long = (seconds(middle_steps(questions)) / STEPS for questions in (25, 500))
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        api = site.start().member().api()
        web_short, web_long = (web_step(api, questions) for questions in (25, 500))
    print_table(
        [
            Comparison("A step through HTTP, halfway through 500 questions", web_long, "25 questions", web_short, 0.5),
            Comparison("The engine's share of it", long, "25 questions", short, None),
        ]
    )
    form = poll(500)
    answers = {node.key: "1" for node in form.nodes if node.shown}
    compiling = seconds(lambda: Form(form.questionnaire))
    checking = seconds(lambda: check_answers(form, answers, today=date(2026, 1, 1)))
    print(
        f"\nWith 500 questions, compiling takes {compiling * 1000:.3g} ms and a whole check {checking * 1000:.3g} ms."
    )


if __name__ == "__main__":
    main()
