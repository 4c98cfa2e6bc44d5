"""The cheap checks, which the workflow makes before it queues anything. Imports no torch."""

from pathlib import Path

from privacy_circuits.circuits.selection import edge_count
from privacy_circuits.editing.targets import by_name
from privacy_circuits.models.hub import PinnedModel, read_shape
from privacy_circuits.models.shape import Shape
from privacy_circuits.pipeline.plan import Plan


def checked_shape(plan: Plan, name: str) -> Shape:
    """Can the model be had, is it supported, and do the config's sizes and names fit it?"""
    study, where = plan.study, plan.whereabouts(name)
    pinned = Path(plan.root, "models", name, "model.json")
    if pinned.exists() and PinnedModel.read(pinned).source == where["source"]:
        shape = PinnedModel.read(pinned).shape
    else:
        shape = read_shape(**where)
    sizes = [size for entry in study.queries for size in (*entry.sizes, entry.shown_size)]
    if study.circuits:
        sizes += [*study.evaluation.sizes, *study.evaluation.control_sizes]
        sizes += study.overlap.transfer_sizes
    for size in sizes:
        edge_count(size, shape.graph)
    if study.patch:
        by_name(shape.graph, study.patch.nodes, study.patch.edges)
    return shape
