"""The cheap checks, which the workflow makes before it queues anything. Imports no torch."""

from pathlib import Path

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.selection import edge_count
from privacy_circuits.editing.targets import by_name
from privacy_circuits.files.documents import user_path
from privacy_circuits.models.hub import PinnedModel, read_shape
from privacy_circuits.models.shape import Shape
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.queries.sae_files import saved_saes


def known_shape(plan: Plan, name: str) -> Shape | None:
    """If it can be told without asking the Hub."""
    location, path = plan.model_location(name), Path(plan.root, "models", name, "model.json")
    if Path(location[0], "config.json").exists():
        return read_shape(*location)
    pinned = PinnedModel.read(path) if path.exists() else None
    return pinned.shape if pinned and pinned.source == location[0] else None


def check_model(plan: Plan, name: str) -> Shape:
    """Can the model be had, is it supported, and do the config's sizes and names fit it?"""
    study, shape = plan.study, known_shape(plan, name) or read_shape(*plan.model_location(name))
    sizes = [size for entry in study.queries for size in entry.all_sizes]
    if study.circuits:
        sizes += [*study.evaluation.sizes, *study.evaluation.control_sizes]
        sizes += [*study.overlap.transfer_sizes, *(study.choice.sizes if study.choice else [])]
    for size in sizes:
        edge_count(size, Graph.of(shape))
    by_name(Graph.of(shape), plan.patch.nodes, plan.patch.edges)
    if plan.saes.folder and plan.with_features:
        saved_saes(user_path(plan.saes.folder), shape, plan.model_location(name)[0])
    return shape
