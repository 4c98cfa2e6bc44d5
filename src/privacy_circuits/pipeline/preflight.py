"""The cheap checks, which the workflow makes before it queues anything. Imports no torch."""

from pathlib import Path

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.selection import edge_count
from privacy_circuits.editing.targets import by_name
from privacy_circuits.files.documents import user_path
from privacy_circuits.models.hub import PinnedModel, read_shape
from privacy_circuits.models.served import check_keys_apart, read_model
from privacy_circuits.models.shape import Shape
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.queries.sae_files import saved_saes


def _known_shape(plan: Plan, name: str) -> Shape | None:
    """Return a model's dimensions, if they can be told without asking the Hub."""
    location, path = plan.model_location(name), Path(plan.root, "models", name, "model.json")
    if Path(location[0], "config.json").exists():
        return read_shape(*location)
    pinned = read_model(path) if path.exists() else None
    return (
        pinned.shape if isinstance(pinned, PinnedModel) and pinned.source == location[0] else None
    )


def check_models(plan: Plan) -> None:
    check_keys_apart(list(plan.served.values()))
    for name in (name for name in plan.models if name not in plan.served):
        _check_model(plan, name)


def _check_model(plan: Plan, name: str) -> None:
    """Refuse a model that cannot be had, or that the config's stages, sizes or names do not fit."""
    study, shape = plan.study, _known_shape(plan, name) or read_shape(*plan.model_location(name))
    if study.patch or plan.with_features or (study.queries and not study.circuits):
        shape.require_engine()
    if shape.unsupported:  # whose nodes are known once it is loaded
        return
    sizes = [size for entry in study.queries for size in entry.all_sizes]
    if study.circuits:
        sizes += [*study.evaluation.sizes, *study.evaluation.control_sizes]
        sizes += [*study.overlap.transfer_sizes, *(study.choice.sizes if study.choice else [])]
    for size in sizes:
        edge_count(size, Graph.of(shape))
    for ablation in study.ablations:
        edge_count(ablation.size, Graph.of(shape))
        Graph.of(shape).of_nodes_only().mask_of_nodes(ablation.nodes)
    by_name(Graph.of(shape), plan.patch.nodes)
    if plan.saes.folder and plan.with_features:
        saved_saes(user_path(plan.saes.folder), shape, plan.model_location(name)[0])
