"""A team with one of everything, made through the API, in which every name, label and note looks like an attack."""

import json
from urllib.parse import urlsplit
from uuid import uuid4

import pandas as pd
from django.core import mail
from django.core.files.base import ContentFile
from django.test import Client

from qc.lots.models import Item
from samplewise.accounts.models import ApiToken
from samplewise.accounts.roles import Role
from samplewise.accounts.teams import add_member
from samplewise.accounts.tokens import create_token
from samplewise.jobs.models import Job
from samplewise.jobs.running import run_queued_jobs
from samplewise.uploads.models import Upload
from surveys import logic
from surveys.attachments.services import attach
from surveys.fieldwork.invitations.addresses import personal_path
from surveys.fieldwork.samples.models import Selection
from surveys.interviews import media
from surveys.interviews.models import Response
from surveys.openrosa.xforms import form_for_devices
from surveys.paper.services import start_second_entry
from surveys.pilots.services import start_pilot
from surveys.questionnaire.models import MediaFile
from surveys.waves.models import Wave
from tests.qc.inspecting import PNG, SHORT
from tests.surveys.samples import DESIGN, file_of, poll

MARK = "#panic()"
# A formula, a tag, the end of an attribute, a template, typst, and the end of a Vega string of either kind.
LINE = f"""=1+1<script>zq</script>" zq="zq{{{{07}}}}zq{MARK}]'+zq()+'"""
TEXT = f"{LINE}\r\nX-Zq: 1"
FILE = f"""=1+1<zq>" zq="{MARK}'"""
SVG = "<svg><script>zq</script></svg>"


class Caller:
    """Someone with a browser and a token, or with neither."""

    def __init__(self, user=None):
        self.user, self.pages, self.api = user, Client(), Client()
        if user:
            self.pages.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
            self.token = create_token(by=user, name="Tests")[1]
            self.api.defaults["HTTP_AUTHORIZATION"] = f"Bearer {self.token}"
            self.api.get("/api/v1/account/")  # A token's first use of the day is noted, which is a write.


class World:
    """`ids` holds what the table of routes fills its addresses and bodies with."""

    def __init__(self, more_questions=0, more_cases=0):
        self.more_questions = [f"q{at}" for at in range(more_questions)]
        self.more_cases = [f"p{at}" for at in range(more_cases)]
        places = {role.value: add_member(username=role.value, team_name=LINE, role=role) for role in Role}
        places["stranger"] = add_member(username="stranger", team_name="Others", role=Role.ADMIN)
        self.callers = {name: Caller(place.user) for name, place in places.items()} | {"visitor": Caller()}
        self.ids = {"team": places["admin"].team_id, "member": places["viewer"].pk, "key": uuid4(), "new_key": uuid4()}
        mail.outbox = []
        surveys = (_poll, _survey, _interviews, _fieldwork, _devices)
        for part in (_accounts, *surveys, _lots, _studies, _analyses, _dashboards):
            part(self, self.ids)
            self.run_jobs()
        self.mail = list(mail.outbox)

    def user(self, name):
        return self.callers[name].user

    def call(self, path, verb="post", /, who="admin", **body):
        has_file = any(hasattr(each, "read") for each in body.values())
        as_json = {} if has_file or verb == "get" else {"content_type": "application/json"}
        reply = getattr(self.callers[who].api, verb)(f"/api/v1/{path.format(**self.ids)}", body, **as_json)
        assert reply.status_code < 300, (path, reply.content)
        return reply.json() if reply.content else None

    def make(self, name, path, /, **body):
        made = self.call(path, **body)
        self.ids[name] = made["id"]
        self.run_jobs()
        return made

    def rows(self, path):
        return self.call(path, "get")["results"]

    def run_jobs(self):
        run_queued_jobs(team_id=self.ids["team"])
        assert list(Job.objects.filter(status="failed").values_list("title", "problem")) == []


def _secret_in(made):
    address = next(each for each in made.values() if isinstance(each, str) and each.startswith(("http", "/")))
    return urlsplit(address).path.rstrip("/").rpartition("/")[2]


def _with_revoked_twin(world, name, path, revoke, method="post", /, **body):
    old = {"name": "Old"} if "name" in body else {}
    world.ids[f"revoked_{name}_secret"] = _secret_in(world.make(f"revoked_{name}", path, **body | old))
    world.call(revoke.format(world.ids[f"revoked_{name}"]), method)
    world.ids[f"{name}_secret"] = _secret_in(world.make(name, path, **body))


def _accounts(world, ids):
    for who in ("admin", "editor", "collector"):
        world.call("account/", "put", who=who, name=TEXT, email=f"{who}@example.org")
    world.call("tokens/", name=TEXT)
    ids["token"] = ApiToken.objects.get(name=TEXT).pk
    _with_revoked_twin(world, "invitation", "invitations/", "invitations/{}/", "delete", role="viewer", note=TEXT)
    ids["reset_secret"] = _secret_in(world.call("members/{member}/password-link/"))


def _poll(world, ids):
    rows = poll(years=(2020, 2021), n=48).replace({"sex": {"F": LINE}, "trust": {"no": LINE}})
    rows = rows.assign(**{"how": ["web"] * 48 + ["phone"] * 48, LINE: rows.views - 4})
    world.make("poll", "surveys/", name=TEXT)
    world.make("import", "surveys/{poll}/imports/", file=file_of(rows, f"{FILE}.csv"), mode="how", **DESIGN)
    ids["poll_wave"] = world.rows("surveys/{poll}/waves/")[0]["id"]
    world.make("annotation", "surveys/{poll}/annotations/", date="2020-06-01", text=TEXT)
    word = {"question": "trust", "wave_from": "2020", "wave_to": "2021", "reason": TEXT}
    ids["comparability"] = world.call("surveys/{poll}/comparable/", **word)[0]["id"]
    world.call("surveys/{poll}/groupings/", "put", question="views", nets=[{"label": TEXT, "codes": ["1", "2"]}])
    world.call("waves/{poll_wave}/releases/", reason=TEXT)


def questionnaire(more=()):
    said = {"label": {"": LINE}, "hint": {"": LINE}}
    items = [
        {"name": "trust", "type": "select_one", "choices": "yes_no", "media": {"image": {"": "plan.svg"}}, **said},
        {"name": "why", "type": "text", **said},
        {"name": "balance", "type": "integer", **said},
        {"name": "photo", "type": "image", **said},
        {"name": "case_id", "type": "hidden"},
        *({"name": name, "type": "select_one", "choices": "yes_no", "label": {"": f"Is {name} so?"}} for name in more),
    ]
    choices = [{"name": code, "label": {"": f"{LINE} {code}"}} for code in ("yes", "no")]
    document = {"settings": {"title": LINE}, "items": items, "choice_lists": {"yes_no": choices}}
    return logic.Questionnaire.model_validate(document)


ANSWERS = {"trust": "no", "why": TEXT, "balance": -5}


def _survey(world, ids):
    xlsform = file_of(logic.write_xlsform(questionnaire(world.more_questions)), f"{FILE}.xlsx")
    world.make("survey", "surveys/", name=f"{TEXT} 2", xlsform=xlsform)
    world.call("surveys/{survey}/questionnaire/media/", files=file_of(SVG, "plan.svg"))
    towns = file_of(pd.DataFrame({"name": ["a"], "label": [LINE]}), "towns.csv")
    revision = world.call("surveys/{survey}/questionnaire/versions/draft/", "get")["revision"]
    world.call("surveys/{survey}/questionnaire/lookups/", revision=revision, file=towns)
    world.make("wave", "surveys/{survey}/waves/", name=TEXT)
    ids["revision"] = world.call("surveys/{survey}/questionnaire/versions/draft/", "get")["revision"]
    shown = MediaFile.objects.get()
    ids |= {"media": shown.pk, "media_secret": media._secret(shown)}
    codes = ["a", "b", "c", *world.more_cases]
    people = pd.DataFrame({"id": codes, "name": LINE, "email": "p@example.org", "area": LINE, LINE: LINE})
    people.loc[(people.index >= 3) & (people.index % 20 > 0), "email"] = ""  # Mail is slow to send.
    world.make("frame", "waves/{wave}/frames/", file=file_of(people, f"{FILE}.csv"))
    plan = {"n": len(codes), "id": "id", "strata": "area", "name": "name", "email": "email", "address": "area"}
    world.make("sample", "waves/{wave}/samples/", frame=ids["frame"], **plan)


def _interviews(world, ids):
    for name, who in [("response", "collector"), ("others_response", "admin"), ("erased", "admin")]:
        world.make(name, "waves/{wave}/responses/", who=who, key=uuid4(), answers=ANSWERS)
        file = ContentFile(b"<script>zq</script>", f"{FILE}.html")
        ids[f"{name}_file"] = attach(Response.objects.get(pk=ids[name]), file).pk
    world.call("responses/{response}/revisions/", changes={"why": LINE}, reason=TEXT)
    world.make("erasure", "responses/{erased}/erase/")
    world.make("wave_import", "waves/{wave}/imports/", file=file_of(pd.DataFrame([ANSWERS] * 9), f"{FILE}.csv"))

    collector, wave = world.user("collector"), ids["wave"]
    begun = world.callers["collector"].pages.post(f"/interviews/start/{wave}/", {"key": uuid4()})
    ids["draft"] = begun.url.split("/")[2]
    world.make("paper", "waves/{wave}/paper-forms/", number=LINE[:30], answers=ANSWERS)
    world.call("waves/{wave}/second-entries/", number=LINE[:30], answers=ANSWERS | {"why": LINE})
    world.call("waves/{wave}/paper-forms/", number="2", answers=ANSWERS)
    ids["entry"] = start_second_entry(wave_id=wave, by=collector, number="2").pk
    ids["pilot"] = start_pilot(survey_id=ids["survey"], by=collector, key=uuid4()).pk
    world.call("surveys/{survey}/pilots/", key=uuid4(), answers=ANSWERS)

    _with_revoked_twin(world, "link", "waves/{wave}/public-links/", "public-links/{}/revoke/", name=TEXT)
    address = Client().post(f"/s/{ids['link_secret']}/", {"key": uuid4()}).url
    ids["answer"], ids["answer_secret"] = address.split("/")[2:4]


def _fieldwork(world, ids):
    ids["case"], ids["others_case"], invited = (case["id"] for case in world.rows("waves/{wave}/cases/")[:3])
    world.call("waves/{wave}/assignments/", interviewers=["collector"], cases=[ids["case"]])
    world.call("cases/{case}/attempts/", key=uuid4(), outcome="no_answer", note=TEXT)
    selection = Selection.objects.get(pk=invited)
    address = personal_path(selection.case.wave.survey, invited, selection.key)
    ids["invited"], ids["invited_secret"] = address.split("/")[2:4]
    world.call("waves/{wave}/mailings/", key=uuid4(), subject=TEXT, body=f"{TEXT} {{name}} {{link}}")
    links, withdraw = "waves/{wave}/provider-links/", "provider-links/{}/withdraw/"
    _with_revoked_twin(world, "provider", links, withdraw, name=LINE[:60], id_parameter="pid")
    world.make("quota", "waves/{wave}/quotas/", name=TEXT, limit=99)
    world.call("waves/{wave}/coding/", question="why", codes={LINE: LINE})
    world.call("responses/{others_response}/decisions/", verdict="approve", reason=TEXT)
    world.call("waves/{wave}/flags/")


def _devices(world, ids):
    _with_revoked_twin(world, "device", "waves/{wave}/devices/", "devices/{}/", "delete", name=TEXT)
    form = form_for_devices(Wave.objects.get(pk=ids["wave"]).version_id)
    ids |= {
        "form": form.pk,
        "form_file": form.files.get().pk,
        "form_tag": f'id="{form.form_id}" version="{form.label}"',
    }
    for why in ("First", LINE):  # The second differs from the first, and so is held for review.
        body = f"<why><![CDATA[{why}]]></why><meta><instanceID>uuid:{ids['key']}</instanceID></meta>"
        xml = file_of(f"<data {ids['form_tag']}>{body}</data>", "interview.xml")
        assert (
            Client().post(f"/collect/{ids['device_secret']}/submission", {"xml_submission_file": xml}).status_code
            == 201
        )
    ids["submission"] = world.rows("waves/{wave}/submissions/")[0]["id"]


def _lots(world, ids):
    world.make("plan", "plans/", name=TEXT, method="evaluate_plan", params=SHORT)
    world.make("part", "parts/", name=TEXT, instructions=TEXT)
    world.make("supplier", "suppliers/", name=TEXT, notes=TEXT)
    world.make("check", "parts/{part}/characteristics/", name=LINE, kind="count", instructions=TEXT)
    world.make("defect_type", "parts/{part}/defect-types/", name=f"{LINE} 2", severity="minor", instructions=TEXT)
    world.make("assignment", "parts/{part}/assignments/", plan=ids["plan"])
    for name, who, defects in [
        ("others_lot", "admin", [1, 1]),
        ("lot", "collector", [1, 1]),
        ("open_lot", "admin", [0]),
    ]:
        world.make(name, "lots/", code=f"{LINE} {len(ids)}", part=TEXT, supplier=TEXT, size=99)
        for each in defects:
            world.call(f"lots/{ids[name]}/items/", who=who, key=uuid4(), defects=each, note=TEXT, serial=LINE)
    ids["item"] = Item.objects.filter(lot=ids["lot"]).earliest("pk").key
    world.call("lots/{lot}/items/{item}/photo/", photo=file_of(PNG, f"{FILE}.html"))
    world.call("lots/{lot}/dispositions/", who="collector", action="sort", reason=TEXT)
    lot = world.call("lots/{lot}/items/{item}/undo/", who="collector", reason=TEXT)
    ids |= {"correction": lot["corrections"][0]["id"], "disposition": lot["dispositions"][0]["id"]}
    due = pd.DataFrame([{"lot": LINE, "part": f"{LINE} 3", "supplier": f"{LINE} 3", "size": 9}])
    world.make("lot_import", "lots/imports/", file=file_of(due, f"{FILE}.csv"), plan=ids["plan"])
    world.call("scorecards/", "get")
    world.run_jobs()
    ids["alert"] = world.rows("alerts/")[0]["id"]


def _readings():
    values = [at * 7 % 11 - 5 + at % 2 * 9 for at in range(40)]
    return file_of(pd.DataFrame({LINE: values, "state": [LINE, "good"] * 20}), f"{FILE}.csv")


def _studies(world, ids):
    for name, method, params in [
        ("study", "control_chart", {"chart": "individuals", "column": LINE}),
        ("classifier", "sequential_classify", {"columns": [LINE], "by": "state"}),
    ]:
        body = {"name": TEXT, "method": method, "params": json.dumps(params)}
        world.make(name, "studies/", file=_readings(), **body)


def _analyses(world, ids):
    world.make("dataset", "datasets/", file=_readings(), name=TEXT)
    ids["upload"] = Upload.objects.latest("pk").pk
    world.call("datasets/{dataset}/steps/", kind="derive", name=f"{LINE} 2", formula="1")
    world.run_jobs()
    ids["step"] = world.call("datasets/{dataset}/", "get")["steps"][0]["id"]
    params = {"column": LINE, "by": "state"}
    world.make("run", "analyses/", method="describe", dataset=ids["dataset"], params=params)
    world.make("rerun", "analyses/{run}/repeat/")
    world.make("experiment", "methods/design_experiment/example/")
    world.make("posterior", "methods/bayes_fit/example/")


def _dashboards(world, ids):
    world.make("dashboard", "dashboards/", name=TEXT)
    for source in [
        {"kind": "trend", "survey": ids["poll"], "question": "trust", "by": "sex"},
        {"kind": "scorecard"},
        {"kind": "study", "study": ids["study"]},
        {"kind": "analysis", "analysis": ids["run"]},
    ]:
        world.make("pin", "dashboards/{dashboard}/pins/", title=TEXT, **source)
    _with_revoked_twin(world, "share", "dashboards/{dashboard}/links/", "dashboard-links/{}/", "delete", name=TEXT)
    ids["job"] = world.make("export", "surveys/{survey}/exports/", format="csv")["job"]
    ids["viewers_job"] = world.make("report", "reports/", who="viewer", kind="analysis", id=ids["run"], format="xlsx")[
        "job"
    ]
