"""What holds for every registered method."""

import json
import runpy

import pytest
import vl_convert

import samplestats
from tests.shared_files import shared_file

every_method = pytest.mark.parametrize("method", samplestats.all_methods(), ids=lambda method: method.name)


def run_example(method):
    data = {"data": method.example.data()} if method.example.data else {}
    return method.function(**data, **method.example.params)


@every_method
def test_the_reference_cases_pass(method):
    checker = shared_file("reference/check.py")
    faults = runpy.run_path(str(checker))["faults"]
    cases = [
        case
        for path in (checker.parent / "cases").glob("*.json")
        for case in json.loads(path.read_text(encoding="utf-8"))
        if case["method"] == method.name
    ]

    assert cases or method.name in ("compare_models", "plot_columns")  # The reference has no such methods.
    assert [(case["id"], fault) for case in cases for fault in faults(case, checker.parent / "data")] == []


@every_method
def test_the_example_runs_and_its_result_survives_storage(method):
    result = run_example(method)
    stored = samplestats.Result.from_json(result.to_json())

    assert result.summary.endswith(".")
    assert stored.to_dict() == result.to_dict()
    assert stored._repr_html_() == result._repr_html_()
    assert set(result.headline) <= set(result.values)
    columns = {f"{name}.{column}" for name, table in result.tables.items() for column in table}
    assert set(result.row_level) <= {*result.values, *result.tables, *columns, *result.charts}


@every_method
def test_every_chart_renders_with_titled_axes_and_a_tooltip(method):
    for spec in run_example(method).charts.values():
        svg = vl_convert.vegalite_to_svg(spec)

        assert "X-axis titled" in svg
        assert "Y-axis titled" in svg
        assert any("tooltip" in layer["encoding"] for layer in spec["layer"])


@every_method
def test_the_declaration_explains_the_method_and_each_parameter(method):
    assert "Method:" in method.doc
    assert [name for name, parameter in method.parameters.items() if not parameter.kind.help] == []
    assert json.loads(json.dumps(method.schema()))["properties"].keys() == method.parameters.keys()
