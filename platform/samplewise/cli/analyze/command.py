"""The command, with a subcommand for each method."""

import json
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import click

import samplestats
from samplestats import InputError, Result
from samplestats.core import kinds
from samplestats.core.parameters import suggest
from samplestats.core.registry import Method
from samplewise.cli.analyze import output
from samplewise.cli.analyze.censored import check_status, limits_named
from samplewise.cli.analyze.options import ParameterOption, reading_options
from samplewise.cli.analyze.values import YES_OR_NO, params_from
from samplewise.methods import reference
from samplewise.methods.censoring import with_marks
from samplewise.methods.equivalents import option_for
from samplewise.methods.labelling import labelled_call
from samplewise.methods.wording import reworded
from samplewise.tables import MAX_FILE_BYTES, ReadOptions, Table, read_table
from samplewise.tables.censored import read_limits
from samplewise.tables.options import Decimal

_FOLDER = click.Path(file_okay=False, path_type=Path)


def _general_options() -> list[click.Option]:
    return [
        click.Option(["--json", "as_json"], is_flag=True, help="Print the whole result as JSON."),
        click.Option(["--params", "params_file"], type=click.File("rb"), help="Read parameters from a JSON file."),
        click.Option(["--example", "use_example"], is_flag=True, help="Start from the method's simulated example."),
        click.Option(["--save-charts"], type=_FOLDER, help="Save each chart in this folder."),
        click.Option(["--chart-format"], type=click.Choice(["svg", "png"], False), default="svg", show_default=True),
    ]


class MethodCommand(click.Command):
    def __init__(self, method: Method) -> None:
        self.method = method
        self.sections: dict[str, list[click.Option]] = {
            "Parameters": [ParameterOption(parameter) for parameter in method.parameters.values()],
            "Reading the file": reading_options() if method.takes_data else [],
            "Options": _general_options(),
        }
        file = click.Argument(["file"], type=click.File("rb"), required=False)
        super().__init__(
            method.name,
            params=[*([file] if method.takes_data else []), *(o for each in self.sections.values() for o in each)],
            help=f"{method.question}\n\n{method.doc}".replace("`", ""),
            epilog=f"\b\nExample:\n  {reference.example_command(method)}",
        )
        self.spelled = {"data": "FILE"} | {n: option_for(n) for n in (*ReadOptions.model_fields, *method.parameters)}
        self.nested: dict[str, list[str]] = {}

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, options in self.sections.items():
            if records := [record for option in options if (record := option.get_help_record(ctx))]:
                with formatter.section(title):
                    formatter.write_dl(records)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Takes out what click cannot parse: `--priors.shape`, `--right_censored`, and a flag with a value."""
        rest, waiting = [], args[::-1]
        while waiting:
            if not (word := waiting.pop()).startswith("--"):
                rest.append(word)
                continue
            typed, equals, value = word.partition("=")
            option, dot, path = typed.partition(".")
            name = option[2:].replace("-", "_")
            if name in self.spelled.keys() - {"data"}:
                self.spelled[name] = option
            if dot and name in self.method.parameters:
                if not (equals or waiting):
                    raise click.UsageError(f"{typed} needs a value.", ctx)
                self.nested.setdefault(f"{name}.{path}", []).append(value if equals else waiting.pop())
            elif self._is_flag(name) and not equals:
                said = waiting.pop() if waiting and waiting[-1].lower() in YES_OR_NO else "yes"
                rest.append(f"{option_for(name)}={said}")
            elif name.startswith("no_") and self._is_flag(name[3:]) and not equals:
                rest.append(f"{option_for(name[3:])}=no")
            else:
                rest.append(f"{option.replace('_', '-')}{dot}{path}{equals}{value}")
        return super().parse_args(ctx, rest)

    def _is_flag(self, name: str) -> bool:
        return name in self.method.parameters and isinstance(self.method.parameters[name].kind, kinds.Flag)

    def invoke(self, ctx: click.Context) -> None:
        try:
            with output.progress_bar(self.method.title) if sys.stderr.isatty() else nullcontext():
                result = self._run(ctx.params)
        except InputError as error:
            raise click.ClickException(output.inert(reworded(error, self.spelled, joint=".{}"))) from None
        except MemoryError:
            raise click.ClickException("It needs more memory than there is. Try it on less data.") from None
        if ctx.params["as_json"]:
            click.echo(json.dumps(result.to_dict(), allow_nan=False))
        else:
            output.print_result(result)
        if ctx.params["save_charts"]:
            _save_charts(result, ctx.params["save_charts"], ctx.params["chart_format"])

    def _run(self, given: dict[str, Any]) -> Result:
        example = self.method.example
        base = (dict(example.params) if given["use_example"] else {}) | _stored_params(given["params_file"])
        data = example.data() if given["use_example"] and example.data else None
        table = None
        if given.get("file"):
            table = _read(given["file"], {name: given[name] for name in ReadOptions.model_fields})
            data = table.for_analysis()
        words = {name: given[name] for name in self.method.parameters if given[name]} | self.nested
        self.method.check_data(data)
        params = params_from(self.method, words, data, base)
        if table is None:
            return self.method.function(data=data, **self.method.check(params, data))
        return self._run_on(table, params, given["decimal"])

    def _run_on(self, table: Table, params: dict[str, Any], decimal: Decimal | None) -> Result:
        for marks in (limits := limits_named(self.method, params, table)):
            table, notes = read_limits(table, marks.column, decimal)
            _say(notes)
        marked = with_marks(self.method, params, limits, list(table.frame.columns))
        params = self.method.check(marked.params, table.frame)
        check_status(self.method, params, table)
        result = self.method.function(**labelled_call(self.method, params, table))
        return replace(result, notes=[*marked.notes, *result.notes])


def _stored_params(file: IO[bytes] | None) -> dict[str, Any]:
    try:
        params = json.load(file) if file else {}
    except (ValueError, RecursionError) as error:
        raise InputError(None, f"--params names a file that is not JSON: {error}.") from None
    if not isinstance(params, dict):
        raise InputError(None, '--params needs a file of names and values, such as {"column": "hours"}.')
    return params


def _read(file: IO[bytes], options: dict[str, Any]) -> Table:
    table = read_table(file.read(MAX_FILE_BYTES + 1), Path(getattr(file, "name", "")).name, ReadOptions(**options))
    _say(table.notes)
    return table


def _say(notes: list[str]) -> None:
    for note in notes:
        click.echo(output.inert(note), err=True)


def _save_charts(result: Result, folder: Path, kind: str) -> None:
    try:
        saved = [f"Saved {path}" for path in output.save_charts(result, folder, kind)]
    except OSError as error:
        raise click.ClickException(f"--save-charts cannot write to {folder}: {error.strerror}.") from None
    click.echo("\n".join(saved) or "This result has no charts to save.", err=True)


class Methods(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [method.name for method in samplestats.all_methods()]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if method := samplestats.find_method(cmd_name.replace("-", "_")):
            return MethodCommand(method)
        raise click.UsageError(f'There is no method "{cmd_name}". {suggest(cmd_name, self.list_commands(ctx))}', ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for area, methods in reference.by_area(samplestats.all_methods()).items():
            with formatter.section(area):
                formatter.write_dl([(method.name, method.question) for method in methods])


@click.group(cls=Methods, invoke_without_command=True, subcommand_metavar="METHOD [FILE] [--option VALUE ...]")
@click.pass_context
def analyze(ctx: click.Context) -> None:
    """Run a statistical method on a table file.

    `samplewise analyze METHOD --help` explains a method, and `samplewise analyze METHOD --example` shows it at work.
    """
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())
