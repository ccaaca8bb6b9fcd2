"""What every API call that takes a table file shares."""

from typing import Any

from rest_framework import serializers

from samplewise.uploads.options import OPTIONS, Option

AnyField = serializers.Field[Any, Any, Any, Any]


class TableFile(serializers.Serializer[Any]):
    """A multipart `file` with the reader's options beside it. They come out together, as `options`."""

    file = serializers.FileField(help_text="CSV, TSV, Excel, ODS, SPSS, Stata or Parquet.")

    def get_fields(self) -> dict[str, AnyField]:
        return super().get_fields() | {option.name: _field(option) for option in OPTIONS}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {"options": {}} | attrs


def _field(option: Option) -> AnyField:
    common: dict[str, Any] = {"source": f"options.{option.name}", "help_text": option.help, "required": False}
    if option.choices:
        return serializers.ChoiceField(option.choices, **common)
    if option.type == "array":
        return serializers.ListField(child=serializers.CharField(), **common)
    return serializers.IntegerField(**common) if option.type == "integer" else serializers.CharField(**common)
