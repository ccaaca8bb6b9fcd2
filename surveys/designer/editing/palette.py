"""What can be added to a questionnaire, and the ready-made scales."""

from typing import NamedTuple

from surveys.logic import Choice, Group, Question


class Kind(NamedTuple):
    label: str
    icon: str


SECTIONS: dict[str, dict[str, Kind]] = {
    "Choices": {
        "yes_no": Kind("Yes or no", "toggle-left"),
        "select_one": Kind("One choice", "circle-dot"),
        "select_multiple": Kind("Several choices", "square-check"),
        "scale": Kind("Rating scale", "star"),
        "table": Kind("Likert table", "table"),
        "rank": Kind("Ranking", "list-ordered"),
        "select_one_from_file": Kind("One choice from a file", "file-spreadsheet"),
        "select_multiple_from_file": Kind("Several from a file", "files"),
    },
    "Typed answers": {
        "text": Kind("Text", "type"),
        "integer": Kind("Whole number", "hash"),
        "decimal": Kind("Decimal number", "percent"),
        "range": Kind("Slider", "sliders-horizontal"),
        "date": Kind("Date", "calendar"),
        "time": Kind("Time", "clock"),
        "datetime": Kind("Date and time", "calendar-clock"),
        "barcode": Kind("Barcode", "barcode"),
    },
    "Structure": {
        "note": Kind("Note", "sticky-note"),
        "acknowledge": Kind("Acknowledgement", "check"),
        "group": Kind("Group", "folder"),
        "repeat": Kind("Repeat", "repeat"),
        "calculate": Kind("Calculation", "calculator"),
        "hidden": Kind("Hidden value", "eye-off"),
    },
    "Places and files": {
        "geopoint": Kind("Location", "map-pin"),
        "geotrace": Kind("Route", "route"),
        "geoshape": Kind("Area", "pentagon"),
        "image": Kind("Photo", "camera"),
        "audio": Kind("Sound", "mic"),
        "video": Kind("Video", "video"),
        "file": Kind("File", "paperclip"),
    },
    "Recorded unasked": {
        "start": Kind("Start time", "timer"),
        "end": Kind("End time", "timer-off"),
        "today": Kind("Day of interview", "calendar-check"),
        "username": Kind("Interviewer", "user"),
        "deviceid": Kind("Device", "smartphone"),
        "phonenumber": Kind("Device's number", "phone"),
        "email": Kind("Interviewer's email", "at-sign"),
    },
}
KINDS = {name: kind for section in SECTIONS.values() for name, kind in section.items()}
WITH_LIST = ("select_one", "select_multiple", "rank")
FROM_FILE = ("select_one_from_file", "select_multiple_from_file")


def _sided(against: str, favouring: str) -> list[str]:
    middle = f"Neither {favouring} nor {against}"
    return [f"Very {against}", f"Somewhat {against}", middle, f"Somewhat {favouring}", f"Very {favouring}"]


SCALES: dict[str, tuple[str, list[str]]] = {
    "yes_no": ("Yes or no", ["Yes", "No"]),
    "agreement": (
        "Agreement",
        ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"],
    ),
    "satisfaction": ("Satisfaction", _sided("dissatisfied", "satisfied")),
    "likelihood": ("Likelihood", _sided("unlikely", "likely")),
    "quality": ("Quality", _sided("poor", "good")),
    "frequency": ("Frequency", ["Never", "Rarely", "Sometimes", "Often", "Always"]),
    "importance": ("Importance", ["Not at all important", "Slightly important", "Fairly important", "Very important"]),
    "zero_to_ten": ("0 to 10", [str(point) for point in range(11)]),
}


def scale(name: str, language: str) -> list[Choice]:
    """A scale's codes are numbers, so that it has a mean."""
    return [
        Choice(name=label.lower() if name == "yes_no" or label.isdecimal() else str(point), label={language: label})
        for point, label in enumerate(SCALES[name][1], 1)
    ]


def is_table(item: Question | Group | None) -> bool:
    return isinstance(item, Group) and "table-list" in item.appearance.split()


def kind_of(item: Question | Group) -> Kind:
    rare = {"select_one_external": KINDS["select_one"], "csv-external": Kind("Attached file", "paperclip")}
    found = KINDS.get("table" if is_table(item) else item.type) or rare.get(item.type)
    return found or Kind("Recorded by devices", "smartphone")
