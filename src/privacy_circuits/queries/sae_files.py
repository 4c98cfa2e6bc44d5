"""What a saved or published SAE says that it reads, and whether that is in this model."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from privacy_circuits.errors import UserError, suggest, warn
from privacy_circuits.models.shape import Shape

# A site is one of these letters and a layer.
HOOKS = {
    "a": "hook_attn_out",
    "m": "hook_mlp_out",
    "z": "attn.hook_z",
    "p": "hook_resid_pre",
    "q": "hook_resid_mid",
    "r": "hook_resid_post",
}
_NAMES = {"gpt2-small": "gpt2", "mistral-7b": "mistral-7b-v0.1"}  # TransformerLens's: the Hub's


class SavedSae(NamedTuple):
    folder: Path
    centred: bool  # whether it was trained on a stream from which each token's mean was taken


def sae_lens() -> Any:
    try:
        import sae_lens
    except ImportError:
        raise UserError(
            "Features need sae-lens. Install the extra: pip install '.[sae]'."
        ) from None
    return sae_lens


def hook_name(site: str) -> str:
    return f"blocks.{site[1:]}.{HOOKS[site[0]]}"


def saved_saes(folder: Path, shape: Shape, source: str | None) -> dict[str, SavedSae]:
    """Find the SAEs in or under a folder, by site, without reading their weights."""
    found: dict[str, SavedSae] = {}
    models = set()
    for file in sorted(folder.rglob("cfg.json")):
        try:
            config = json.loads(file.read_bytes())
            said, width = config | config.get("metadata", {}), config["d_in"]
        except (ValueError, KeyError, AttributeError) as error:
            raise UserError(f"Cannot read {file} ({error}). Save it again.") from None
        site = _site(said.get("hook_name") or said.get("hook_point"), shape, file.parent)
        wanted = shape.heads * shape.d_head if site[0] == "z" else shape.d_model
        if width != wanted:
            raise UserError(f"{file.parent} is {width} wide, and this model {wanted}. Use its own.")
        if site in found:
            raise UserError(f"{file.parent} and {found[site].folder} read one hook. Keep one.")
        centred = (said.get("model_from_pretrained_kwargs") or {}).get("center_writing_weights")
        # TransformerLens centres only where a LayerNorm makes that harmless.
        found[site] = SavedSae(
            file.parent, bool(centred and shape.traits.layer_norms and site[0] != "z")
        )
        models.add(said.get("model_name"))
    if not found:
        raise UserError(f"{folder} holds no SAE. Give a folder with sae-lens's cfg.json files.")
    for model in sorted(filter(None, models)):
        _compare_models(model, source, folder)
    return found


def released(releases: Mapping[str, str], layers: int) -> Iterator[tuple[str, str]]:
    """Each SAE's release and id. {layer} in an id stands for every layer."""
    for release, pattern in releases.items():
        for layer in range(layers) if "{layer}" in pattern else [0]:
            yield release, pattern.replace("{layer}", str(layer))


def check_releases(releases: Mapping[str, str], shape: Shape, source: str) -> None:
    """Against sae-lens's own list. Any other repository is checked once it is downloaded."""
    listed = sae_lens().loading.pretrained_saes_directory.get_pretrained_saes_directory()
    for release, name in released(releases, shape.layers):
        if release not in listed and "/" not in release:
            raise UserError(f"saes.releases: there is no '{release}'. {suggest(release, listed)}")
        if release in listed and name not in (names := listed[release].saes_map):
            raise UserError(f"saes.releases: '{release}' has no '{name}'. {suggest(name, names)}")
        if name.startswith("blocks."):
            _site(re.sub(r"__?(\d+|trainer.*)$", "", name), shape, f"saes.releases: '{release}'")
    for release in filter(listed.__contains__, releases):
        _compare_models(listed[release].model, source, release)


def _site(hook: str | None, shape: Shape, origin: object) -> str:
    kinds = [kind for kind in HOOKS if kind != "q" or not shape.parallel]
    for site in (f"{kind}{layer}" for kind in kinds for layer in range(shape.layers)):
        if hook_name(site) == hook:
            return site
    raise UserError(
        f"{origin} reads {hook}. Use SAEs that read one of this model's {shape.layers} layers, at "
        f"{', '.join(HOOKS[kind] for kind in kinds)}."
    )


def _compare_models(trained_on: str, source: str | None, origin: object) -> None:
    """Warn of an SAE for another model. One of a base model is often used on its chat model."""
    theirs, ours = (Path(name or "").name.lower() for name in (trained_on, source))
    if ours and _NAMES.get(theirs, theirs) != ours:
        warn(
            f"{origin} was trained on {trained_on}, not {source}. Its features may not carry over."
        )
