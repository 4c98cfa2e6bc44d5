"""Dimensions and refusals, from a config.json alone."""

import json
import re

import pytest

import privacy_circuits as pc
from benchmarks.shapes import CONFIGS
from privacy_circuits.models.hub import read_shape
from privacy_circuits.models.shape import Shape
from tests import tiny


@pytest.mark.parametrize("name, billions", [("llama-8b", 8.03), ("qwen-7b", 7.62)])
def test_published_parameter_counts(name, billions):
    assert Shape.from_config(CONFIGS[name], name).parameters / 1e9 == pytest.approx(
        billions, abs=0.01
    )


@pytest.mark.parametrize(
    "config, name",
    [
        ({"model_type": "olmo2"}, "olmo2"),  # post-norm
        ({"model_type": "granite"}, "granite"),  # scaled
        ({"model_type": "gpt2", "scale_attn_by_inverse_layer_idx": True}, "scale_attn_by_inverse"),
    ],
)
def test_the_engine_refuses_other_architectures_by_name(tmp_path, config, name):
    (tmp_path / "config.json").write_text(json.dumps(tiny.model("gpt2").config.to_dict() | config))
    with pytest.raises(pc.UserError, match=name):
        read_shape(str(tmp_path)).require_engine()


@pytest.mark.parametrize("family", tiny.FAMILIES)
def test_the_matrices_are_counted_as_transformers_builds_them(family):
    model = tiny.model(family)
    of_text = (w for n, w in model.named_parameters() if not re.search("wpe|vision|modal", n))
    weights = [weight for weight in of_text if weight.ndim == 2]
    shape = Shape.from_config(model.config.to_dict(), family)
    assert shape.parameters == sum(weight.numel() for weight in weights)
