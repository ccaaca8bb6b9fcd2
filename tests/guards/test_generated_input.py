"""No input gives a 500. For a longer search, set GENERATED_EXAMPLES to 100 or so."""

import html
import json
import os
import random
import re
from urllib.parse import parse_qsl, urlencode, urlsplit
from zlib import crc32

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings

from tests.guards.calls import CALLS, fault_in, send
from tests.surveys.samples import file_of

EXAMPLES = int(os.environ.get("GENERATED_EXAMPLES", "3"))
TEXTS = ["", " ", "0", "-1", "1.5", "2147483648", "9" * 30, "9" * 5000, "1e999", "1e308", "nan", "-inf", "²", "٣", "\0"]
TEXTS += ["0001-01-01", "9999-12-31", "9999-12-31T23:59", "x" * 300, "%", "../a", "a:b:c", "a\r\nb", "[]", "{}", "null"]
VALUES = [
    *TEXTS,
    None,
    True,
    -1,
    0,
    2**31,
    2**63,
    10**400,
    1e308,
    float("nan"),
    "\ud800",
    [],
    {},
    [None],
    [2**63],
    [[]],
]
VALUES += [{"": None}, {"a": 10**400}, {"why": {"a": []}}, {"balance": 1e308}]


@pytest.fixture(scope="module")
def schema(_world):
    return _world.callers["admin"].api.get("/api/v1/schema/").json()


def schema_path(route):
    return "/" + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", route)


def with_query(path, query):
    parts = urlsplit(path)
    return f"{parts.path}?{urlencode(dict(parse_qsl(parts.query)) | query, doseq=True, errors='replace')}"


class Trial:
    def __init__(self, world):
        self.admin, self.faults, self.statuses = world.callers["admin"], {}, []

    def send(self, method, path, fields):
        reply = send(self.admin, method, path, fields)
        self.statuses.append(reply.status_code)
        if reply.status_code >= 500:
            self.faults.setdefault(fault_in(reply), f"{method} {path:.200} {fields!a:.200}")
        return reply

    def assert_sound(self):
        assert not self.faults, "\n".join(f"{fault}\n    {request}" for fault, request in self.faults.items())
        assert sum(status < 400 for status in self.statuses) > len(self.statuses) / 5


def test_calls_that_schemathesis_makes_from_the_schema(world, schema):
    api, trial, tried = schemathesis.openapi.from_dict(schema), Trial(world), set()
    for call in CALLS:
        match = call.match(world.ids)
        path, method = schema_path(match.route), call.method.lower()
        if method in schema["paths"].get(path, {}) and (path, method) not in tried:
            tried.add((path, method))
            described = schema["paths"][path][method]
            if "requestBody" in described or any(each["in"] == "query" for each in described.get("parameters", [])):
                real = {name: str(each) for name, each in match.kwargs.items() if f"{{{name}}}" in path}
                _try_cases(api[path][method].as_strategy(path_parameters=real), call, world.ids, trial)

    trial.assert_sound()
    assert tried == {(path, method) for path, methods in schema["paths"].items() for method in methods}


def _try_cases(cases, call, ids, trial):
    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases)
    def attempt(case):
        body = dict(case.body) if isinstance(case.body, dict) else {}
        query = dict(case.query or {})
        for each in (body, query):
            each.pop("team", None)  # A made-up team would end every call at the same check.
        if case.media_type != "application/json":
            body = {name: _as_part(each) for name, each in body.items() if each is not None}
        trial.send(call.method, with_query(call.path(ids), query), body)

    attempt()


def _as_part(value):
    if isinstance(value, list):
        return [_as_part(each) for each in value]
    content = getattr(value, "data", value)
    return file_of(content) if isinstance(content, bytes) else json.dumps(value) if isinstance(value, dict) else value


def test_each_call_that_takes_a_table_file_checks_the_readers_options(world, schema):
    calls = [
        call for call in CALLS if "FILE" in call.body and "header_row" in _names_in_schema(schema, call, world.ids)[1]
    ]

    assert len(calls) >= 9
    for call in calls:
        fields = call.fields(world.ids) | {"header_row": -1}
        assert (
            send(world.callers["admin"], call.method, call.path(world.ids), fields).json()["field"] == "header_row"
        ), call


def _names_in_schema(schema, call, ids):
    described = schema["paths"].get(schema_path(call.match(ids).route), {}).get(call.method.lower(), {})
    query = [each["name"] for each in described.get("parameters", []) if each["in"] == "query"]
    bodies = [each["schema"] for each in described.get("requestBody", {}).get("content", {}).values()]
    named = [schema["components"]["schemas"][each["$ref"].rpartition("/")[2]] for each in bodies if "$ref" in each]
    return query, list(named[0].get("properties", {})) if named else []


def _form_in(page):
    """Each field with what it holds or, if that is nothing, something that it may well take."""
    fields = {}
    for tag, options in re.findall(r"(<select\b[^>]*>)(.*?)</select>", page, re.DOTALL):
        values = re.findall(r'value="([^"]*)"[^>]*selected', options) or re.findall(r'value="([^"]+)"', options)
        fields |= dict(zip(re.findall(r'\sname="([^"]+)"', tag), values, strict=False))
    for tag in re.findall(r"<(?:input|textarea|button)\b[^>]*>", page):
        if name := re.search(r'\sname="([^"]+)"', tag):
            value = re.search(r'\svalue="([^"]*)"', tag)
            blank = ("2021-01-01" if 'type="date"' in tag else "1") if " required" in tag else ""
            fields.setdefault(name[1], value[1] if value else blank)
    return {html.unescape(name): html.unescape(each) for name, each in fields.items() if "csrf" not in name}


def test_awkward_values_in_ids_queries_forms_and_bodies(world, schema):
    """One value at a time is changed in a request that is otherwise good. A short search takes every sixth address."""
    ids, trial, rng = world.ids, Trial(world), random.Random(EXAMPLES)
    pages = {}

    def some(names, values):
        pairs = [(name, value) for name in sorted(names) for value in values]
        return rng.sample(pairs, min(len(pairs), EXAMPLES - 1))

    for call in CALLS:
        if EXAMPLES < 10 and crc32(call.address.encode()) % 6:
            continue
        path, form = call.path(ids), {}
        if path.startswith("/api/"):
            query, names = _names_in_schema(schema, call, ids)
        else:
            if call.method == "GET":
                pages[path] = trial.send("GET", path, {}).body.decode(errors="ignore").partition("<main")[2]
            form = _form_in(pages.get(path, ""))
            linked = [*re.findall(r"[?;]([\w.-]+)=", pages.get(path, "")), *dict(parse_qsl(urlsplit(path).query))]
            query, names = ({*form, *linked}, []) if call.method == "GET" else ([], {*form, *call.fields(ids)})
        for name, value in some(query, TEXTS):
            trial.send(call.method, with_query(path, {name: value}), call.fields(ids))
        is_json = path.startswith("/api/") and "FILE" not in call.body
        for name, value in some(names, VALUES if is_json else TEXTS):
            trial.send(call.method, path, form | call.fields(ids) | {name: value})
        for part, value in some(set(re.findall(r"(?<=/)\d+(?=/)", path)), [2**31, 2**63, 10**30])[: EXAMPLES // 3]:
            trial.send(call.method, path.replace(f"/{part}/", f"/{value}/"), call.fields(ids))

    trial.assert_sound()
