"""Whatever a caller gives as a model or as scores, in the form that the code takes."""

from copy import copy
from pathlib import Path

import numpy as np
import polars as pl
import torch

from privacy_circuits.attribution.loading import load_network
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.open_model import OpenModel
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.errors import UserError
from privacy_circuits.models.hub import read_shape
from privacy_circuits.tables import read_table

ModelLike = OpenModel | str | Path | torch.nn.Module


def as_open_model(model: ModelLike, batch_tokens: int | None = None) -> OpenModel:
    opened = copy(model) if isinstance(model, OpenModel) else load_network(model)
    opened.batch_tokens = batch_tokens or opened.batch_tokens
    return opened


def as_network(model: ModelLike, batch_tokens: int | None = None) -> Network:
    """Open a model in the engine, or refuse it, if possible before its weights are loaded."""
    if isinstance(model, str | Path):
        read_shape(str(model)).require_engine()
    if not isinstance(opened := as_open_model(model, batch_tokens), Network):
        opened.shape.require_engine()
        raise UserError("This needs our engine. Load the network without `hooks_only`.")
    return opened


def as_scores(scores: pl.DataFrame | str | Path, graph: Graph) -> np.ndarray:
    if isinstance(scores, pl.DataFrame):
        return graph.ordered_scores(scores, "The scores table")
    return graph.ordered_scores(read_table(scores), str(scores))
