"""Records what a run was made with, for manifest.json and the report."""

import hashlib
import platform
from typing import Any

import psutil

from benchbench.planning.plan import Plan
from benchbench.planning.planner import Calls
from benchbench.store.database import FILE, FORMAT, Store


def manifest_of(plan: Plan, calls: Calls) -> dict[str, Any]:
    """The format version, the resolved config, library versions and hardware."""
    shipments = {call.shipment.name: call.shipment for call in calls.values()}
    versions = {name: v for each in shipments.values() for name, v in each.versions.items()}
    networks = {problem.network.label: problem.network for problem in plan.problems}
    return {
        "format": FORMAT,
        "config": plan.config,
        "versions": dict(sorted(versions.items())) | {"python": platform.python_version()},
        "hardware": {
            "system": platform.system(),
            "machine": platform.machine(),
            "cores": psutil.cpu_count(),
            "memory_gb": round(psutil.virtual_memory().total / 2**30),
        },
        "graphs": {
            label: {"read": network.describe(), "sha256": network.graph.digest, **network.facts}
            for label, network in networks.items()
        },
        "algorithms": {name: each.fingerprint for name, each in shipments.items()},
    }


def home_of(store: Store) -> str:
    """Stands for this very file on this machine. A copy from someone else has another."""
    path = store.folder / FILE
    return hashlib.sha256(f"{platform.node()} {path} {path.stat().st_ino}".encode()).hexdigest()
