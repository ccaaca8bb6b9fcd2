from benchmarks import page
from benchmarks.verdicts import verdict

BEFORE = page.PAGE.read_text("utf-8")
MACHINE = page.blocks(BEFORE)["machine"].removeprefix("Measured on ")


def test_each_block_has_its_script_and_the_list_of_misses_agrees_with_the_blocks():
    root, blocks, parts = page.PAGE.parents[1] / "benchmarks", page.blocks(BEFORE), page.parts(BEFORE)
    scripts = [each.relative_to(root) for each in root.glob("*/*.py") if '== "__main__"' in each.read_text("utf-8")]
    modules = {".".join(each.with_suffix("").parts).removesuffix(".__main__") for each in scripts}

    assert set(parts.values()) == modules - {"speed.bare_site"}
    assert blocks["misses"] == page.misses({part: blocks[module] for part, module in parts.items()})


def test_a_result_changes_only_its_block_and_the_misses_which_come_worst_first():
    rows = [f"| {name} | {verdict('1 s', times)} |" for name, times in [("Slow", 900), ("Fine", 1), ("Worst", 1000)]]

    after = page.blocks(page.with_result(BEFORE, "plans", "\n".join(rows), MACHINE))

    assert {name for name, text in page.blocks(BEFORE).items() if after[name] != text} == {"speed.plans", "misses"}
    assert after["misses"].splitlines()[2:4] == ["| Worst | 1000.00 | `plans` |", "| Slow | 900.00 | `plans` |"]
    assert "Fine" not in after["misses"]


def test_figures_from_another_machine_say_so_until_they_are_measured_again():
    moved = page.with_result(page.with_result(BEFORE, "plans", "New", "a laptop."), "tables", "New", "a laptop.")

    blocks = page.blocks(moved)
    assert blocks["machine"] == "Measured on a laptop."
    assert [name for name in page.parts(moved).values() if "was measured on" not in blocks[name]] == [
        "speed.plans",
        "speed.tables",
    ]
