"""Pages' forms that do real work, sent as a browser would: what the page holds, with what a person adds."""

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
