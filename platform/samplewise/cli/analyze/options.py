"""A method's parameters and the table reader's options, as options of the command."""

from typing import Any

import click

from samplestats.core import kinds
from samplestats.core.parameters import Parameter
from samplewise.cli.analyze.values import how_to_nest
from samplewise.methods.equivalents import option_for
from samplewise.methods.reference import default_in_words, explanation
from samplewise.methods.slots import Slot
from samplewise.uploads.options import OPTIONS


class ParameterOption(click.Option):
    """Collects text. The method's own checks decide whether it will do."""

    def __init__(self, parameter: Parameter) -> None:
        self.parameter, self.option = parameter, option_for(parameter.name)
        super().__init__([self.option, parameter.name], multiple=True)

    def get_help_record(self, ctx: click.Context) -> tuple[str, str]:
        parameter, kind = self.parameter, self.parameter.kind
        if isinstance(kind, kinds.Flag):
            usage = f"{self.option} / {option_for(f'no_{parameter.name}')}"
        elif isinstance(kind, kinds.Mapping | kinds.Rows):
            usage = self.option + how_to_nest(Slot.of(parameter))
        else:
            word = "TEXT" if type(kind) is kinds.Kind else type(kind).__name__.upper()
            usage = f"{self.option} {word}{',…' if parameter.many else ''}"
        default = default_in_words(parameter)
        ending = "  [required]" if parameter.required else default and f"  [default: {default}]"
        return usage, explanation(parameter).replace("`", "") + ending


def reading_options() -> list[click.Option]:
    found = []
    for option in OPTIONS:
        listed = option.type == "array"
        value: Any = click.IntRange(0) if option.type == "integer" else str
        value = click.Choice(option.choices, case_sensitive=False) if option.choices else value
        described = f"{option.help} Repeat the option for each." if listed else option.help
        found.append(click.Option([option_for(option.name)], type=value, multiple=listed, help=described))
    return found
