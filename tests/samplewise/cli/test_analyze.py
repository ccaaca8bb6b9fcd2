import json
import os
import pty
import shlex
import subprocess
import sys
from contextlib import suppress

import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from samplewise.cli.analyze.command import MethodCommand
from samplewise.cli.analyze.values import params_from
from samplewise.cli.main import main
from samplewise.methods.equivalents import command_line
from tests.every_kind import METHOD

NAMES = st.text("a1é .,=-'\"\\\n{[")
FRAME = pd.DataFrame({"hours": [1, 2], "depot": ["North, upper", "East"], "a.b": ["x", "y"]})


@pytest.fixture
def analyze(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.csv").write_text("hours,depot\n1,[red]East\n2,[red]East\n6,\x1b[2JW[/]\n")
    (tmp_path / "de.csv").write_text("part;weight\na;1.250\nb;2.500\n")
    return lambda line: CliRunner().invoke(main, ["analyze", *shlex.split(line)], catch_exceptions=False)


def parsed(words):
    command = MethodCommand(METHOD)
    given = command.make_context("every_kind", words).params
    said = {name: given[name] for name in METHOD.parameters if given[name]} | command.nested
    return params_from(METHOD, said, FRAME, {})


def test_a_stated_command_reads_back_as_its_parameters():
    assert parsed(shlex.split(command_line(METHOD, METHOD.example.params, None))[3:]) == METHOD.example.params


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.dictionaries(NAMES, st.dictionaries(NAMES, st.floats(-1e15, 1e15), max_size=2), max_size=2))
def test_any_names_in_a_mapping_survive_the_command_line(targets):
    assert parsed(shlex.split(command_line(METHOD, {"targets": targets}, None))[3:]) == {"targets": targets}


@pytest.mark.parametrize(
    ("line", "params"),
    [
        ("--at_share 5% --periods -1,2 --periods=1e3", {"at_share": 0.05, "periods": [-1, 2, 1000]}),
        ("--formulas 'max(x, 1),mle'", {"formulas": ["max(x, 1)", "mle"]}),
        ("--groups 'North, upper' --by depot", {"by": "depot", "groups": ["North, upper"]}),
        ("--groups East,West --by depot", {"by": "depot", "groups": ["East", "West"]}),
        ("--targets.a.b.x.y=2", {"targets": {"a.b": {"x.y": 2}}}),
        ("--limits.1.n 5 --limits.2.n 9 --limits.1.accept 0", {"limits": [{"n": 5, "accept": 0}, {"n": 9}]}),
        ("--draws 10.000 --periods 10.000", {"draws": 10_000, "periods": [10]}),
        ("--exact", {"exact": True}),
        ("--exact false", {"exact": False}),
        ("--no_exact", {"exact": False}),
    ],
)
def test_options_are_read_as_people_write_them(line, params):
    assert parsed(shlex.split(line)) == params


def test_tables_show_users_text_as_text(analyze):
    printed = analyze("describe d.csv --column hours --by depot").stdout

    assert "[red]East" in printed
    assert "W[/]" in printed
    assert "\x1b" not in printed


def test_options_override_a_file_of_parameters(analyze, tmp_path):
    (tmp_path / "p.json").write_text('{"column": "nothing", "by": "depot"}')

    done = analyze("describe d.csv --params p.json --column hours --json")

    assert sorted(group["mean"] for group in json.loads(done.stdout)["tables"]["groups"]) == [1.5, 6]


def test_survivors_are_read_from_their_signs_or_asked_about(analyze, tmp_path):
    (tmp_path / "l.csv").write_text("a;horas;estado\n400,5;400,5;2\n>1200;1200;1\n799,5;799,5;2\n")

    def rate(options):
        done = analyze(f"fit l.csv --distributions exponential --resamples 0 --json {options}")
        return done.stderr if done.exit_code else json.loads(done.stdout)["tables"]["parameters"][0]["estimate"]

    marked = "--column horas --right-censored estado --censored-values 1"
    assert [rate("--column a"), rate(marked), rate("--column horas --all-exact")] == pytest.approx(
        [2 / 2400, 2 / 2400, 3 / 2400], rel=1e-4
    )
    assert '--censored-values: it has "1" and "2"' in rate("--column horas")
    assert "would take as exact" in analyze("bootstrap l.csv --column a").stderr


def test_the_readers_options_settle_a_doubt(analyze):
    assert json.loads(analyze("describe de.csv --column weight --decimal comma --json").stdout)["values"]["max"] == 2500


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("descrbe", 'Did you mean "describe"?'),
        ("describe --column hours", "FILE is missing"),
        ("describe absent.csv --column hours", "absent.csv"),
        ("describe d.csv", "--column is missing"),
        ("describe d.csv --column hours --column depot", "--column is given 2 times"),
        ("describe d.csv --column depot", '--column "depot" must hold numbers'),
        ("describe de.csv --column weight", '--decimal is needed: column "weight"'),
        ("describe d.csv --params d.csv", "--params names a file that is not JSON"),
        ("describe d.csv --column hours --save-charts d.csv/in", "--save-charts cannot write"),
        ("evaluate_plan --example --lot_size 0", "--lot_size is 0"),
        ("evaluate_plan --example --lot-size many", '--lot-size is "many"'),
        ("evaluate_plan --example --fractions 0,05", "Commas separate numbers here"),
        ("evaluate_plan --limits.2.n 5", "--limits.2.n needs a row number from 1 to 1"),
        ("evaluate_plan --limits.1.acept 5", 'Did you mean "accept"?'),
    ],
)
def test_an_error_names_the_option_as_typed(analyze, line, message):
    done = analyze(line)

    assert done.exit_code != 0
    assert message in done.stderr


def in_a_process(*words, **streams):
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from samplewise.cli.main import main"
    return subprocess.run([sys.executable, "-c", f"{script}; main()", "analyze", *words], text=True, **streams)


def test_it_saves_charts_without_django_or_another_method(tmp_path):
    done = in_a_process("describe", "--example", "--save-charts", tmp_path, "--chart-format=png", capture_output=True)

    assert (tmp_path / "histogram.png").read_bytes().startswith(b"\x89PNG")
    assert not {"django", "samplestats.quality.single_plan", "rich.progress"} & set(done.stdout.split())


def test_progress_goes_to_a_terminal_and_stays_out_of_the_result():
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    done = in_a_process("describe", "--example", "--json", stdout=subprocess.PIPE, stderr=terminal, env=environment)
    os.close(terminal)
    shown = b""
    with (
        os.fdopen(screen, "rb", buffering=0) as stream,
        suppress(OSError),
    ):  # Linux ends a terminal's text with an error.
        while more := stream.read(4096):
            shown += more

    assert b"Describe a column" in shown
    assert json.loads(done.stdout.splitlines()[0])["values"]["n"] == 150
