"""The script that draws charts in the browser."""

import gzip
import multiprocessing
from pathlib import Path

from samplewise.site import folder


def build_chart_script() -> None:
    """Write the Vega bundle that browsers load, which matches the version that draws charts on the server."""
    script = folder.chart_script_dir() / "vega.js"
    if not script.exists():
        # In a process of its own: one that has run vl-convert hangs when it forks.
        builder = multiprocessing.get_context("spawn").Process(target=_write_bundle, args=(script,))
        builder.start()
        builder.join()


def _write_bundle(script: Path) -> None:
    import vl_convert

    bundle = vl_convert.javascript_bundle().encode()  # type: ignore[call-arg]  # Its stub omits the default.
    script.with_suffix(".js.gz").write_bytes(gzip.compress(bundle))
    draft = script.with_suffix(".draft")
    draft.write_bytes(bundle)
    draft.replace(script)
