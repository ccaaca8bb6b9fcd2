"""The whole site at once, on the demo's data."""

import html
import re
from collections import Counter, defaultdict, deque
from urllib.parse import urljoin, urlsplit

from django.core.management import call_command
from django.urls import resolve

from analysis.runs.models import Run
from samplewise.accounts.roles import Role
from samplewise.accounts.teams import add_member
from samplewise.jobs.models import Job

STORIES = [
    ("compare_groups", "differs by Glue"),
    ("contingency", "Simpson's paradox"),
    ("survival", "differs by Welcome"),
    ("anova", "Nitrogen"),
    ("anova", "The effect of Heat on Hardness depends on Glaze"),
    ("markov_chain", "Greens"),
    ("additive_model", "Temperature"),
    ("regression", "(1 | Packer)"),
    ("regression", "Regression (logistic): Missed"),
    ("regression", "Also clearly linked: Reminder."),
    ("regression", "The counts are overdispersed"),
    ("regression", "Regression (negative binomial): Breakdowns"),
]
OTHER_METHODS = {
    *("describe", "fit", "bootstrap", "extremes", "simulate", "estimator_study", "pca", "cluster", "impute"),
    *("bayes_rule", "elicit_prior", "bayes_update", "bayes_fit", "bayes_curve", "bayes_compare", "mixed_model"),
}


def crawl(pages):
    """The status of the pages that links lead to, two of each route."""
    waiting, statuses, visits = deque(["/"]), {}, Counter()
    while waiting:
        url = waiting.popleft()
        route = resolve(urlsplit(url).path).route
        if url in statuses or visits[route] == 2:
            continue
        visits[route] += 1
        reply = pages.get(url, follow=True)
        statuses[url] = reply.status_code
        if reply["Content-Type"].startswith("text/html"):
            links = re.findall(r'<a\b[^>]*\shref="([/?][^"#]*)', reply.text)
            waiting.extend(urljoin(url, html.unescape(link)) for link in links)
    return statuses


def test_the_demo_opens_for_each_role(admin, pages_as, subtests, no_contexts):
    for _ in range(2):
        call_command("fill_demo", "admin")
    assert set(Job.objects.values_list("status", flat=True)) == {"done"}

    with subtests.test("its analyses find what was simulated"):
        said = defaultdict(str)
        for run in Run.objects.all():
            result = run.result()
            assert result.values.get("converged", True)
            said[run.method] += " ".join([run.title, result.summary, *result.notes])
        assert said.keys() >= OTHER_METHODS
        assert [(method, words) for method, words in STORIES if words not in said[method]] == []
        assert all(run.dataset.view or "simulated" in run.dataset.name for run in Run.objects.exclude(dataset=None))

    for role, least in [(Role.ADMIN, 100), (Role.VIEWER, 20), (Role.COLLECTOR, 5)]:
        with subtests.test(f"every link offered to {role} opens"):
            statuses = crawl(pages_as(add_member(username=f"demo-{role}", team_name="Demo", role=role).user))
            assert {url: status for url, status in statuses.items() if status != 200} == {}
            assert len(statuses) >= least
