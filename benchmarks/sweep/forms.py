"""Pages' forms, sent as a browser would: what the page holds, with what a person adds."""

from string import Template

from benchmarks.sweep.inputs import INPUTS, Prepare, for_calls
from tests.browsing import inputs_of
from tests.guards import growing
from tests.guards.world import LINE, TEXT, World
from tests.surveys.samples import DESIGN


def _form(page: str, prepare: Prepare = lambda world, rows: {}, /, **typed: object) -> None:
    """`prepare` is as in `inputs`, and gives the fields that depend on the team or the size."""

    @for_calls(page)
    def filled(world: World, rows: int) -> dict:
        given = prepare(world, rows)
        shown = world.callers["admin"].pages.get(Template(page).substitute(world.ids))
        return inputs_of(shown.text) | given | typed


def _as_for(call: str) -> Prepare:
    return INPUTS[f"POST /api/v1/{call}"]


def _uploaded(page: str, name: str, file: Prepare) -> Prepare:
    """For the second step of an import, whose file has been sent to `page` and read."""

    def prepare(world: World, rows: int) -> dict:
        reply = world.callers["admin"].pages.post(Template(page).substitute(world.ids), file(world, rows))
        world.ids[name] = reply.url.split("/")[-2]
        world.run_jobs()
        return {}

    return prepare


def _poll(world: World, rows: int) -> dict:
    return {"file": growing.poll_file([2200], rows)}


def _pasted(world: World, rows: int) -> dict:
    return {"cells": growing.readings_file(rows).read().decode()}


def _carried_over(world: World, rows: int) -> dict:
    return {"earlier_id": _as_for("waves/$wave/panel/")(world, rows)["earlier"]}


def _frame_to_draw_from(world: World, rows: int) -> dict:
    plan = _as_for("waves/$wave/samples/")(world, rows)
    return {name: plan[name] for name in ("n", "id", "strata")}


def _row_of_the_frame(world: World, rows: int) -> dict:
    return _as_for("waves/$wave/people/erase/")(world, rows) | {"frame_id": world.ids["frame"]}


def _open_lot(world: World, rows: int) -> dict:
    world.ids["lot"] = world.ids["open_lot"]
    return {}


def _uninvited(world: World, rows: int) -> dict:
    plan = _as_for("waves/$wave/samples/")(world, rows)
    world.make("sample", "waves/{wave}/samples/", **plan | {"n": rows // 20, "email": "email"})
    return {}


_POLLS, _LOTS, _readings = "/surveys/$poll/imports/", "/lots/imports/", _as_for("studies/$study/file/")
_TARGETS = {"question": "sex", "answer:sex": ["M", "F"], "target:sex": [49, 51]}

_form(_POLLS, _poll)
_form("/surveys/imports/$import/", _uploaded(_POLLS, "import", _poll), carry_over="none", **DESIGN)
_form("/surveys/$survey/questionnaire/files/", _as_for("surveys/$survey/questionnaire/"), action="import")
_form("/surveys/$survey/exports/", format="csv")
_form("/surveys/waves/$poll_wave/weighting/", **_TARGETS)
_form("/surveys/waves/$wave/imports/", _as_for("waves/$wave/imports/"))
_form("/surveys/waves/$wave/fieldwork/sample/", lambda world, rows: {"file": growing.frame_file(rows)})
_form("/surveys/waves/$wave/fieldwork/sample/$frame/", _frame_to_draw_from)
_form("/surveys/waves/$wave/fieldwork/panel/", _carried_over, everyone="everyone")
_form("/surveys/waves/$wave/fieldwork/review/")
_form("/interviews/$response/correct/", reason="So", **{"answer:why": "Corrected"})
_form(_LOTS, _as_for("lots/imports/"))
_form("/lots/imports/$lot_import/", _uploaded(_LOTS, "lot_import", _as_for("lots/imports/")))
_form("/lots/new/", code="New", part=TEXT, supplier=TEXT, size=99)
_form("/lots/$lot/items/$item/", INPUTS["PUT /api/v1/lots/$lot/items/$item/"], observed1=0)
_form("/plans/new/", name="New", p1=1, p2=10)
_form("/studies/new/control_chart/", lambda world, rows: {"characteristic": world.ids["check"]}, name="New")
_form("/studies/$study/file/", _readings)
_form("/studies/$study/settings/", column="a")
_form("/datasets/", _readings)
_form("/datasets/pasted/", _pasted)
_form("/datasets/of-survey/$survey/")
_form("/datasets/of-inspections/", rows="lots")
_form("/datasets/$dataset/steps/new/filter/", formula='state = "good"')
_form("/analyses/new/describe/?dataset=$dataset", column=LINE)
_form("/analyses/$experiment/sheet/", **{"outcome.1": 2})
_form("/datasets/$dataset/plot/?column=state", x="state", y=LINE)
_form("/reports/analyses/$run/", lambda world, rows: {"along": world.ids["rerun"]}, format="pdf")
_form("/dashboards/pin/?kind=study&study=$study&team=$team", lambda world, rows: {"dashboard": world.ids["dashboard"]})
_form("/dashboards/$dashboard/arrange/")

_form("/account/")
_form("/members/", people="New", role="viewer")
_form("/members/$member/", role="editor")

_form("/surveys/$survey/contact-questions/", questions="why")
_form("/surveys/$survey/questionnaire/translations/", action="add_language", language="Deutsch (de)")
_form("/surveys/$survey/questionnaire/review/", _as_for("surveys/$survey/questionnaire/undo/"))
_form("/surveys/$poll/trend/annotate/?question=trust", text="New", date="2021-01-01")
_form("/surveys/$poll/trend/group/?question=trust", label0="New", codes0="yes")
_form("/surveys/$poll/trend/break/?question=trust", wave="2021", difference="New")
_form("/surveys/$survey/waves/new/", name="New", whom="others")
_form("/surveys/paper/$paper/settle/", **{"right:why": "first"})
_form("/surveys/waves/$wave/fieldwork/", completes=9)
_form("/surveys/waves/$wave/fieldwork/cases/", interviewers="collector")
_form("/surveys/waves/$wave/fieldwork/invitations/", name="New", id_parameter="id")
_form("/surveys/waves/$wave/fieldwork/invitations/invite/", _uninvited)
_form("/surveys/waves/$wave/fieldwork/invitations/remind/")
_form("/surveys/waves/$wave/fieldwork/invitations/schedule/")
_form("/surveys/waves/$wave/fieldwork/quotas/", name="New", limit=9)
_form("/surveys/waves/$wave/fieldwork/coding/?question=why")
_form("/surveys/waves/$wave/fieldwork/erase/", _row_of_the_frame)
_form("/surveys/responses/$others_response/review/", verdict="exclude", reason="So")
_form("/surveys/responses/$response/erase/")
_form("/surveys/erasures/$erasure/", _as_for("erasures/$erasure/"))
_form("/cases/$case/erase/")
for _case in ("$case", "$others_case"):
    _form(f"/cases/{_case}/", outcome="refused")
    _form(f"/cases/{_case}/contact/", name="New")

_form("/parts/$part/characteristics/new/", name="New", kind="measurement", lower=1, severity="major")
_form("/parts/$part/defect-types/new/", name="New", severity="major")
_form("/plans/$plan/revise/")
_form("/plans/assign/$part/", lambda world, rows: {"plan": world.ids["plan"]})
_form("/lots/restart/$supplier/$part/", _as_for("suppliers/$supplier/parts/$part/restart/"))
_form("/lots/$lot/resubmit/", _as_for("lots/$lot/resubmit/"))
_form("/lots/$lot/dispositions/", _as_for("lots/$lot/dispositions/"))
_form("/lots/$lot/cancel/", _open_lot, reason="So")
_form("/surveys/$poll/trend/comparable/?question=trust&wave_from=2020&wave_to=2021", reason="So")
_form("/studies/$study/limits/")

_NAMED = """
    /account/tokens/ /members/team-name/ /surveys/new/ /surveys/$survey/settings/ /surveys/waves/$wave/public-links/
    /surveys/waves/$wave/devices/ /parts/new/ /parts/$part/change/ /suppliers/new/
    /parts/characteristics/$check/ /parts/defect-types/$defect_type/ /suppliers/$supplier/change/ /datasets/$dataset/
    /dashboards/$dashboard/share/
"""
for _page in _NAMED.split():
    _form(_page, name="New")
