"""Sparse autoencoders on what each layer's attention ("a3") and MLP ("m3") write, by sae-lens."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from privacy_circuits.attribution.forward import run_tree
from privacy_circuits.attribution.network import Network
from privacy_circuits.errors import UserError
from privacy_circuits.models.tree import TokenTree

_HOOKS = {"a": "hook_attn_out", "m": "hook_mlp_out"}
_TREE_TOKENS = 512


def sae_lens() -> Any:
    try:
        import sae_lens
    except ImportError:
        raise UserError(
            "Features need sae-lens. Install the extra: pip install '.[sae]'."
        ) from None
    return sae_lens


def hook_name(site: str) -> str:
    return f"blocks.{site[1:]}.{_HOOKS[site[0]]}"


def load_saes(folder: Path, network: Network) -> dict[str, Any]:
    """Every SAE that sae-lens saved in or under a folder, by its site."""
    sites = {hook_name(s): s for n in range(network.graph.layers) for s in (f"a{n}", f"m{n}")}
    saes = {}
    for config in sorted(folder.rglob("cfg.json")):
        try:
            sae = sae_lens().SAE.load_from_disk(config.parent, str(network.device), "float32")
        except (OSError, KeyError, ValueError, RuntimeError) as error:
            raise UserError(f"Cannot load {config.parent} ({error}). Save it again.") from error
        hook = sae.cfg.metadata.hook_name
        if hook not in sites or sae.cfg.d_in != network.shape.d_model or sites[hook] in saes:
            raise UserError(
                f"{config.parent} reads {hook}, {sae.cfg.d_in} wide. Keep at most one SAE for each "
                f"of this model's hook_mlp_out and hook_attn_out, {network.shape.d_model} wide."
            )
        saes[sites[hook]] = sae.requires_grad_(False)
    if not saes:
        raise UserError(f"{folder} holds no SAE. Give a folder with sae-lens's cfg.json files.")
    return saes


def download(releases: Mapping[str, str], layers: int, folder: Path) -> None:
    """`releases` gives the id of each release's SAEs, in which {layer} stands for every layer."""
    for number, (release, pattern) in enumerate(releases.items()):
        for layer in range(layers) if "{layer}" in pattern else [0]:
            name = pattern.replace("{layer}", str(layer))
            try:
                sae = sae_lens().SAE.from_pretrained(release, name)
            except (OSError, ValueError, KeyError) as error:
                raise UserError(
                    f"Cannot get the SAE '{name}' of '{release}' ({type(error).__name__}). Check "
                    "`saes.releases`, or remove it to train small ones."
                ) from None
            sae.save_model(folder / f"{number}-{layer}")


@torch.no_grad()
def site_outputs(
    network: Network, texts: Sequence[Sequence[int]]
) -> Iterator[tuple[dict[str, Tensor], list[list[int]]]]:
    """For some texts at a time: what each site writes, [nodes, d_model], and each text's nodes.

    A text's first token is left out, since its activations dwarf all others.
    """
    tree, paths, outputs = TokenTree(), [], {}

    def note(site: str, written: Tensor) -> Tensor:
        outputs[site] = written[0].float()
        return written

    for number, text in enumerate(texts, 1):
        paths.append(tree.add(text)[1:])
        if len(tree) >= _TREE_TOKENS or number == len(texts):
            run_tree(network, tree, note)
            yield outputs, paths
            tree, paths, outputs = TokenTree(), [], {}
