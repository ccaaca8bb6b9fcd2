import re
from pathlib import Path

import samplestats
from samplewise.methods.reference import markdown


def test_the_reference_in_the_docs_is_what_the_registry_has():
    stored = (Path(__file__).parents[3] / "docs" / "methods.md").read_text(encoding="utf-8")

    assert stored == f"{markdown()}\n", "Run: python -m samplewise.methods.reference > docs/methods.md"
    assert sorted(re.findall(r"^## (.+)", stored, re.MULTILINE)) == sorted(m.name for m in samplestats.all_methods())
