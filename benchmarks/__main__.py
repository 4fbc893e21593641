"""`python -m benchmarks [TOPIC...]` runs the benchmarks and prints a Markdown table for each."""

import importlib
import os
import pkgutil
import sys
from pathlib import Path

# Set before any numerical library loads, so that every side gets one thread.
for variable in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{variable}_NUM_THREADS"] = "1"
sys.path.append(str(Path(__file__).parent.parent / "tests"))  # For the graphs in `support`.


def duration(seconds):
    if seconds is None:
        return ""
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size or unit == "µs":
            return f"{float(f'{seconds / size:.3g}'):g} {unit}"


def line(row):
    ratio = row.theirs / row.ours if row.theirs else None
    target = f"{row.target:g}×{'' if ratio >= row.target else ', missed'}" if row.target else ""
    cells = (row.case, duration(row.ours), row.peer, duration(row.theirs))
    return f"| {' | '.join(cells)} | {f'{ratio:,.1f}×' if ratio else ''} | {target} | {row.note} |"


found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
topics = [name for name in found if name != "measure" and not name.startswith("_")]
if unknown := set(sys.argv[1:]) - set(topics):
    sys.exit(f"unknown topic {unknown.pop()!r}; choose from {', '.join(topics)}")
for topic in sys.argv[1:] or topics:
    print(f"\n## {topic}\n\n| Case | Ours | Peer | Peer's | Ratio | Target | Note |")
    print("|---|--:|---|--:|--:|---|---|")
    for row in importlib.import_module(f"benchmarks.{topic}").measure():
        print(line(row), flush=True)
