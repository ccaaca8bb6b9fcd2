"""What a user can tell the reader. The command, the API and the upload preview derive their options from this."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Decimal = Literal["point", "comma"]
DateOrder = Literal["dmy", "mdy", "ymd"]
Separator = Literal["comma", "semicolon", "tab", "pipe", "space", "none"]


class ReadOptions(BaseModel):
    """How to read a file. Whatever is left out is worked out from the file."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    decimal: Decimal | None = Field(
        default=None,
        title="Decimal mark",
        description="Whether one and a half is written 1.5 (point) or 1,5 (comma).",
    )
    date_order: DateOrder | None = Field(
        default=None,
        title="Date order",
        description="Whether dates start with the day (dmy), the month (mdy) or the year (ymd).",
    )
    sheet: str | None = Field(
        default=None,
        title="Sheet",
        description="The workbook's sheet to read, by name or by number from 1.",
    )
    encoding: str | None = Field(
        default=None,
        title="Text encoding",
        description="Such as utf-8, windows-1252 or shift_jis. Give it if accented letters look wrong.",
    )
    separator: Separator | None = Field(
        default=None,
        title="Separator",
        description="What stands between the cells of a text file, or none if it has one column.",
    )
    header_row: int | None = Field(
        default=None,
        ge=0,
        title="Header row",
        description="The line that names the columns, counted from 1. Give 0 if the file has none.",
    )
    text_columns: list[str] = Field(
        default_factory=list,
        title="Text columns",
        description="Columns to keep as typed, even if they look like numbers or dates.",
    )
    missing_values: list[str] = Field(
        default_factory=list,
        title="Missing values",
        description="Entries to read as blank in every column, such as -99 or unknown.",
    )
