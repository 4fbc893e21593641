"""Records what a run was made with, for manifest.json and the report."""

import platform
import sys
from typing import Any

import psutil

from benchbench.planning.plan import Plan
from benchbench.planning.series import Calls
from benchbench.planning.shipment import pack, versions_of
from benchbench.plugin.kinds import Dataset, Metric, Reader, Report
from benchbench.plugin.registry import Registry
from benchbench.plugin.sources import ObjectSource
from benchbench.store.database import FORMAT


def manifest_of(plan: Plan, calls: Calls, registry: Registry) -> dict[str, Any]:
    """The format version, the resolved config, library versions and hardware."""
    shipments = {call.shipment.name: call.shipment for call in calls.values()}
    versions = {name: v for call in calls.values() for name, v in call.shipment.versions.items()}
    versions |= _versions_behind_the_rest(plan, registry)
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
            each.label: {"read": each.describe(), "sha256": each.graph.digest, **each.facts}
            for each in plan.networks
        },
        "algorithms": {name: each.fingerprint for name, each in shipments.items()},
    }


def _versions_behind_the_rest(plan: Plan, registry: Registry) -> dict[str, str]:
    """Of the libraries that the run's datasets import, and that other plugins require."""
    origins = {problem.network.origin for problem in plan.problems}
    datasets = [each for each in registry.all(Dataset) if each.name in origins]
    others = [*registry.all(Reader), *registry.all(Metric), *registry.all(Report)]
    required = {
        module.partition(".")[0]
        for plugin in (*datasets, *others)
        if not plugin.unavailable
        for module in plugin.requires
    }
    versions = versions_of(sorted(required - sys.stdlib_module_names))
    for dataset in datasets:
        if not isinstance(registry.source_of(dataset), ObjectSource):  # It need not be picklable.
            versions |= pack(Dataset, dataset.name, registry).versions
    return versions
