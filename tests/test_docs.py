"""The docs' shell and Python blocks run as written, in order within a page, against the demo.

Their links resolve, and the names that they give in bold are the product's.

A shell block has $SITE and $TOKEN. One that cannot run here, such as a `docker` command, is fenced as `console`.
"""

import os
import re
import shlex
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import httpx
import pytest
from click.testing import CliRunner

from samplewise.cli.main import main
from tests.browsing import inputs_of
from tests.live import Site, link_in
from tests.programs import program

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# Its commands are generated, and the test of every route to a method runs each of them.
GENERATED = "methods.md"

# `analyze` is passed back to this process, which has the library loaded. `make` and `serve` have tests of their own.
PRELUDE = r"""
set -eo pipefail
shopt -s inherit_errexit
curl() { command curl --silent --show-error --fail-with-body --noproxy '*' "$@"; }
make() { command make --dry-run --directory "$CHECKOUT" "$@" >/dev/null; }
samplewise() {
  case $1 in
    analyze|serve)
      printf '%s\0' "$PWD" "$@" >"$ASKED"; echo >&"$ASK"
      read -r code <&"$TOLD"; cat "$SAID"; return "$code";;
    *) command samplewise "$@";;
  esac
}
"""


def blocks_of(page):
    return [(kind, code) for kind, code in FENCE.findall(page.read_text()) if kind in ("sh", "python")]


def token_of(site):
    with httpx.Client(base_url=site.url, follow_redirects=True, timeout=60, trust_env=False) as browser:
        browser.get(link_in(site.output), follow_redirects=False)
        form = inputs_of(browser.get("/account/tokens/").text) | {"name": "Docs"}
        return re.search(r"sw_[\w-]{43}", browser.post("/account/tokens/", data=form).text)[0]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The environment of a reader who runs the demo."""
    with Site(tmp_path_factory.mktemp("docs")) as site:
        site.start("--demo")
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        yield site.environment | {"SITE": site.url, "TOKEN": token_of(site), "PATH": path, "no_proxy": "127.0.0.1"}
    assert "Traceback" not in site.output, site.output


def answer(folder, command, *arguments):
    """The exit status and output of `analyze`, or of checking the options of `serve`."""
    with chdir(folder):
        done = CliRunner().invoke(
            main, [command, *arguments, *["--help"] * (command == "serve")], catch_exceptions=False
        )
    return done.exit_code, done.output


def run_in_shell(code, environment, scratch):
    """Variables and functions are kept for the page's next block."""
    (questions, ask), (told, answers) = os.pipe(), os.pipe()
    asked, said, log, state = (scratch / name for name in ("asked", "said", "log", "state"))
    plumbing = {"CHECKOUT": ROOT, "ASK": ask, "TOLD": told, "ASKED": asked, "SAID": said}
    script = "\n".join(
        [
            f"source {state} 2>/dev/null" * state.exists(),
            *(f"{name}={shlex.quote(str(value))}" for name, value in plumbing.items()),
            PRELUDE,
            code,
            f"{{ declare -p | grep -v '^declare -[a-zA-Z]* \\(BASH\\|SHELLOPTS\\)'; declare -f; }} >{state}",
        ]
    )
    with log.open("w") as output, os.fdopen(questions) as waiting, os.fdopen(answers, "w") as replies:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output, "pass_fds": (ask, told)}
        shell = subprocess.Popen([program("bash"), "-c", script], env=environment, **streams)
        os.close(ask)
        os.close(told)
        for _ in waiting:
            status, printed = answer(*asked.read_text().split("\0")[:-1])
            said.write_text(printed)
            print(status, file=replies, flush=True)
    assert shell.wait() == 0, f"{code}\n{log.read_text()[-600:]}"


@pytest.mark.parametrize("page", [p for p in PAGES if p.name != GENERATED and blocks_of(p)], ids=lambda page: page.name)
def test_a_pages_blocks_run_as_written(page, demo, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    for name in ("SITE", "TOKEN", "no_proxy"):
        monkeypatch.setenv(name, demo[name])
    names = {}
    for kind, code in blocks_of(page):
        assert not re.search(r"https?://|localhost", code), f"Reach the site as $SITE, and no other:\n{code}"
        if kind == "python":
            exec(compile(code, page.name, "exec"), names)  # noqa: S102
        else:
            run_in_shell(code, demo, tmp_path)


def prose_of(page):
    return FENCE.sub("", page.read_text())


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_relative_link_and_anchor_resolves():
    def resolves(page, link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors_of(target))

    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))
    ]
    assert links
    assert [f"{page.name}: {link}" for page, link in links if not resolves(page, link)] == []
    assert {(page.parent / link).resolve() for page, link in links if page == PAGES[0]} >= set(PAGES[1:])


@pytest.fixture(scope="module")
def source():
    folders = ["templates", "platform", "surveys", "qc", "analysis", "samplestats"]
    files = [file for folder in folders for kind in ("py", "html") for file in (ROOT / folder).rglob(f"*.{kind}")]
    return "\n".join(file.read_text() for file in files)


def test_the_pages_that_the_source_names_exist(source):
    named = set(re.findall(r"docs/[\w/-]+\.md", source))

    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_every_name_in_bold_is_in_the_product(source):
    bold = [text for page in ROOT.glob("docs/*/*.md") for text in re.findall(r"\*\*([^*]+)\*\*", prose_of(page))]
    names = {name for text in bold for name in " ".join(text.split()).split(" → ")}

    assert names
    assert sorted(name for name in names if name not in source) == []
