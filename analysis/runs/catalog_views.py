"""The methods, found by question, and each one's reference page."""

import re
from collections.abc import Iterator

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_POST

import samplestats
from analysis.runs.access import method_named
from analysis.runs.questions import COMMON_QUESTIONS
from analysis.runs.services import start_example
from analysis.runs.views import chosen_dataset
from samplestats.core.registry import Method
from samplewise.accounts.current import PageRequest, current_team
from samplewise.accounts.roles import EDITORS, MEMBERS
from samplewise.methods import reference
from samplewise.methods.equivalents import python_call
from samplewise.ui.paging import search_words


def catalog(request: PageRequest) -> HttpResponse:
    current_team(request, EDITORS)
    dataset, words = chosen_dataset(request), re.findall(r"\w+", " ".join(search_words(request)).casefold())
    usable = {method.name: method for method in samplestats.all_methods() if method.takes_data or not dataset}
    common = {
        question: links
        for question, answers in COMMON_QUESTIONS.items()
        if _has_all(" ".join([question, *answers.values()]), words) and (links := list(_links(answers, usable)))
    }
    methods = [
        each for each in usable.values() if _has_all(f"{each.name} {each.title} {each.question} {each.doc}", words)
    ]
    areas = {
        area: [(method, reference.introduction(method)[0]) for method in members]
        for area, members in reference.by_area(methods).items()
    }
    return render(request, "analysis/methods/catalog.html", {"areas": areas, "common": common, "dataset": dataset})


def _links(answers: dict[str, str], usable: dict[str, Method]) -> Iterator[tuple[Method, str, str]]:
    for link, when in answers.items():
        name, _, query = link.partition("?")
        if name in usable:
            yield usable[name], query, when


def _has_all(text: str, words: list[str]) -> bool:
    """Each must start a word, or the "I" and "do" of a question would be found everywhere."""
    return all(re.search(rf"(?<![^\W_]){word}", text.casefold()) for word in words)


def _with_code(text: str) -> str:
    parts = [*text.split("`"), ""]
    pairs = zip(parts[::2], parts[1::2], strict=False)
    return format_html_join(
        "", "{}{}", ((words, code and format_html("<code>{}</code>", code)) for words, code in pairs)
    )


def about(request: PageRequest, name: str) -> HttpResponse:
    method = method_named(name)
    context = {
        "team": current_team(request, MEMBERS),
        "method": method,
        "paragraphs": [(each.heading, _with_code(each.text)) for each in reference.paragraphs(method)],
        "parameters": [
            (each, reference.shape_in_words(each), reference.default_in_words(each))
            for each in method.parameters.values()
        ],
        "python": python_call(method, method.example.params, "data.parquet" if method.example.data else None),
        "command": reference.example_command(method),
    }
    return render(request, "analysis/methods/about.html", context)


@require_POST
def example(request: PageRequest, name: str) -> HttpResponse:
    team = current_team(request, EDITORS)
    return redirect(start_example(team_id=team.pk, by=request.user, method=method_named(name)))


app_name = "catalog"
urlpatterns = [
    path("", catalog, name="list"),
    path("<slug:name>/", about, name="about"),
    path("<slug:name>/example/", example, name="example"),
]
