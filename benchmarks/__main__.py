"""Runs benchmarks, and writes what each prints into its block in docs/benchmarks.md."""

import argparse
import subprocess
import sys
import time

from benchmarks import page


def chosen(names: list[str], parts: dict[str, str]) -> list[str]:
    """The sweep is one of the speed parts."""
    kinds = {part: "accuracy" if module.startswith("accuracy.") else "speed" for part, module in parts.items()}
    if unknown := set(names) - {*parts, *kinds.values()}:
        sys.exit(f"No part is named {', '.join(sorted(unknown))}. Choose from speed, accuracy, {', '.join(parts)}.")
    return [part for part in parts if not names or part in names or kinds[part] in names]


def run(part: str, module: str) -> bool:
    """In a process of its own, so that no part inherits another's imports, memory or failure."""
    print(f"\n## {part}\n", flush=True)
    began, printed = time.perf_counter(), ""
    command = [sys.executable, "-u", "-m", f"benchmarks.{module}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", cwd=page.PAGE.parents[1]) as script:
        for line in script.stdout:
            print(line, end="", flush=True)
            printed += line
    if script.returncode == 0:
        page.PAGE.write_text(page.with_result(page.PAGE.read_text("utf-8"), part, printed, page.machine()), "utf-8")
    print(f"\n{part} {'failed after' if script.returncode else 'took'} {time.perf_counter() - began:.0f} s.")
    return script.returncode == 0


def main() -> None:
    parts = page.parts(page.PAGE.read_text("utf-8"))
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"speed, accuracy, {', '.join(parts)}; all by default")
    if failed := [part for part in chosen(parser.parse_args().names, parts) if not run(part, parts[part])]:
        sys.exit(f"These failed, and their blocks are as they were: {' '.join(failed)}")


if __name__ == "__main__":
    main()
