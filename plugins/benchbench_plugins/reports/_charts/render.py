"""Draws a chart without a browser, and supplies the script that draws it in one."""

import re
import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import vl_convert
from platformdirs import user_cache_path

from benchbench import isolated
from benchbench_plugins.reports._charts.vega import Chart

_EXPORT = "window.vegaEmbed = vegaEmbed;"
_SIZE = re.compile(r'width="([\d.]+)" height="([\d.]+)"')


def svg(chart: Chart, width: int) -> str:
    """The chart laid out so many pixels wide."""
    return vl_convert.vega_to_svg(chart.at(width), allowed_base_urls=[])


def for_print(chart: Chart, width: int, points: float) -> tuple[str, bytes]:
    """That drawing as SVG and as a vector PDF with its fonts, both so many points wide."""
    drawing = svg(chart, width)

    def scaled(unit: str) -> str:
        def size(found: re.Match[str]) -> str:
            height = points * float(found[2]) / float(found[1])
            return f'width="{points}{unit}" height="{height:.1f}{unit}"'

        return _SIZE.sub(size, drawing, count=1)

    return scaled("pt"), vl_convert.svg_to_pdf(scaled(""))  # It takes a pixel for a point.


def script() -> str:
    """Vega for a web page. Bundling it takes 2 s, so it is kept in the user's cache."""
    kept = _kept()
    with suppress(OSError):
        return kept.read_text("utf-8")
    bundle = vl_convert.javascript_bundle(_EXPORT)
    with suppress(OSError):  # Without a cache it is only slower.
        kept.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as folder:
            whole = Path(folder, kept.name)
            whole.write_text(bundle, "utf-8")
            whole.replace(kept)
    return bundle


def bundle_ahead() -> None:
    """Fill the cache from another process, since bundling stops every thread of its own."""
    if not _kept().exists():
        isolated(script, timeout=60)


def _kept() -> Path:
    return user_cache_path("benchbench") / f"vega-{version('vl-convert-python')}.js"
