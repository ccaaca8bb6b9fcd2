"""The benchmarks page: prose, and blocks between markers that runs rewrite."""

import os
import platform
import re
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import psutil

from benchmarks.verdicts import MISSED

PAGE = Path(__file__).parents[1] / "docs/benchmarks.md"
_BLOCK = re.compile(r"<!-- begin (\S+) -->\n(.*?)<!-- end -->", re.DOTALL)
_PACKAGES = ("NumPy", "SciPy", "pandas", "Django", "statsmodels", "scikit-learn", "svy", "weightipy", "PyMC", "nutpie")
_ELSEWHERE = "This one was measured on "


def blocks(page: str) -> dict[str, str]:
    return {name: text.strip() for name, text in _BLOCK.findall(page)}


def parts(page: str) -> dict[str, str]:
    """Each script that has a block, in the page's order: its short name, and its module within `benchmarks`."""
    return {name.rpartition(".")[2]: name for name in blocks(page) if name not in ("machine", "misses")}


def machine() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    memory = psutil.virtual_memory().total / 2**30
    hardware = f"{os.cpu_count()} cores ({named[1] if named else platform.machine()}) and {memory:.0f} GB"
    return (
        f"{hardware}, with {', '.join([f'Python {platform.python_version()}', *filter(None, map(_named, _PACKAGES))])}."
    )


def _named(package: str) -> str | None:
    try:
        return f"{package} {'.'.join(version(package).split('.')[:2])}"
    except PackageNotFoundError:
        return None


def with_result(page: str, part: str, printed: str, measured_on: str) -> str:
    """If the machine or a version is new, the other blocks each keep a line that says what they ran on."""
    texts, modules = blocks(page), parts(page)
    if (before := texts["machine"].removeprefix("Measured on ")) != measured_on:
        texts |= {
            name: f"{texts[name]}\n\n{_ELSEWHERE}{before}" for name in modules.values() if _ELSEWHERE not in texts[name]
        }
    texts[modules[part]] = f"`make bench PARTS={part}`\n\n{printed.strip()}"
    texts["machine"] = f"Measured on {measured_on}"
    texts["misses"] = misses({name: texts[module] for name, module in modules.items()})
    return _BLOCK.sub(lambda found: f"<!-- begin {found[1]} -->\n{texts[found[1]]}\n\n<!-- end -->", page)


def misses(printed: dict[str, str]) -> str:
    """Every row with a missed target, by its first cell."""
    missed = [
        (found[1], row.split(" | ")[0].removeprefix("| "), part)
        for part, text in printed.items()
        for row in text.splitlines()
        if (found := MISSED.search(row))
    ]
    if not missed:
        return "Every target is met."
    missed.sort(key=lambda each: -float(each[0]))
    rows = [f"| {work} | {factor} | `{part}` |" for factor, work, part in missed]
    return "\n".join(["| Work | Off its target by a factor of | Part |", "|---|--:|---|", *rows])
