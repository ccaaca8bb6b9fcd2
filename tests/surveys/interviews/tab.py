"""A browser tab without JavaScript: it can send only what the page's own controls offer."""

import re
from collections import defaultdict
from html import unescape
from html.parser import HTMLParser
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from surveys.questionnaire.models import Survey, Version
from surveys.waves.services import open_wave


class _Controls(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.sent, self.offered, self.kinds = defaultdict(list), defaultdict(list), {}
        self.questions, self.buttons, self.refused = [], [], set()
        self._select = self._textarea = None
        self.feed(html.partition("<main")[2])

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name, value = attrs.get("name"), attrs.get("value") or ""
        if "data-path" in attrs:
            self.questions.append(attrs["data-path"])
        if attrs.get("class") == "field-error" and self.questions:
            self.refused.add(self.questions[-1])
        if tag == "button":
            self.buttons.append(value)
        elif tag == "select":
            self._select = name
        elif tag == "textarea":
            self._textarea = name
        elif tag == "option":
            self._choice(self._select, value, "selected" in attrs)
        elif tag == "input" and attrs.get("type") in ("radio", "checkbox"):
            self._choice(name, value, "checked" in attrs)
        elif tag == "input" and name:
            self.kinds[name] = attrs.get("type")
            self.sent[name] += [] if attrs.get("type") == "file" else [value]

    def _choice(self, name, value, chosen):
        self.offered[name].append(value)
        self.sent[name] += [value] * chosen

    def handle_data(self, data):
        if self._textarea:
            self.sent[self._textarea], self._textarea = [data.removeprefix("\n").replace("\n", "\r\n")], None


class Tab:
    def __init__(self, address, client=None):
        self.client, self.address = client or Client(enforce_csrf_checks=True), address
        self._show(self.client.get(address, follow=True))

    def _show(self, reply):
        self.reply, self.html, self.controls = reply, reply.text, _Controls(reply.text)
        self.address = reply.request["PATH_INFO"]
        return self

    @property
    def text(self):
        return " ".join(unescape(re.sub("<[^>]+>", " ", self.html)).split())

    @property
    def page(self):
        return self.controls.sent["page"][0]

    def value(self, path):
        return " ".join(self.controls.sent[f"answer:{path}"])

    def fill(self, answers):
        sent, offered = self.controls.sent, self.controls.offered
        for path, answer in answers.items():
            assert path in self.controls.questions, f"{path} is not among {self.controls.questions}"
            if f"file:{path}" in self.controls.kinds:
                sent[f"file:{path}"] = [SimpleUploadedFile(answer, path.encode())] if answer else []
                continue
            name = f"rank:{path}" if f"rank:{path}" in offered else f"answer:{path}"
            if name.startswith("rank:"):
                sent[name] = [f"{place} {code}" for place, code in enumerate(answer.split(), 1)]
            elif name in offered:
                sent[name] = [answer] if answer and answer in offered[name] else answer.split()
            else:
                sent[name] = [answer]
            assert name not in offered or set(sent[name]) <= set(offered[name]), f"{path} does not offer {answer}"
        return self

    def press(self, button="next", **fields):
        assert button in (*self.controls.buttons, "refresh"), f"No {button} among {self.controls.buttons}"
        return self._show(self.client.post(self.address, {**self.controls.sent, "do": button, **fields}, follow=True))

    def answer(self, *texts):
        """Gives each text to the one question on each of the next pages."""
        for text in texts:
            self.fill({self.controls.questions[0]: text}).press()
        return self


def survey_of(questionnaire, by):
    survey = Survey.objects.create(team=by.memberships.get().team, name="Poll", by=by)
    Version.objects.create(survey=survey, definition=questionnaire.model_dump(), by=by)
    return survey


def wave_of(questionnaire, by):
    return open_wave(survey_id=survey_of(questionnaire, by).pk, by=by, name=uuid4().hex)
