"""Sparse autoencoders by sae-lens, on a layer's sites, such as its MLP ("m3")."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError
from torch import Tensor

from privacy_circuits.attribution.forward import Plain, Trace, forward
from privacy_circuits.attribution.layers import Layer
from privacy_circuits.attribution.network import Network
from privacy_circuits.errors import UserError
from privacy_circuits.models.batching import free_bytes, is_out_of_memory
from privacy_circuits.models.tree import TokenTree
from privacy_circuits.queries.sae_files import SavedSae, released, sae_lens, saved_saes

_TREE_TOKENS = 512
_SPARE_SAES = 4  # the room that is left for the runs, and for the SAEs that are not kept


class Sae:
    def __init__(self, saved: SavedSae, device: torch.device) -> None:
        self.centred = saved.centred
        try:
            self.own = sae_lens().SAE.load_from_disk(saved.folder, str(device), "float32")
        except (OSError, KeyError, ValueError, RuntimeError, SafetensorError) as error:
            if is_out_of_memory(error):
                raise UserError(
                    f"{saved.folder} does not fit in memory beside the model. Use a larger device."
                ) from None
            raise UserError(f"Cannot load {saved.folder} ({error}). Save it again.") from error
        self.own.requires_grad_(False).turn_off_forward_pass_hook_z_reshaping()

    def encode(self, seen: Tensor) -> Tensor:
        return self.own.encode(self._as_trained(seen))

    def switched_off(self, written: Tensor, numbers: list[int]) -> Tensor:
        """What the SAE fails to reconstruct is kept, so only those features' part is taken away."""
        # Some SAEs note a scale in `encode` and use it up in `decode`: they alternate.
        error = written - self.own.decode(self.encode(written))
        activations = self.encode(written)
        activations[..., numbers] = 0
        return (self.own.decode(activations) + error).to(written.dtype)

    def _as_trained(self, seen: Tensor) -> Tensor:
        seen = seen.float()
        return seen - seen.mean(-1, keepdim=True) if self.centred else seen


class KeptSaes:
    """Loads each SAE at its first use, and keeps it while the device has room for another."""

    def __init__(self, saved: Mapping[str, SavedSae], device: torch.device) -> None:
        self.saved, self.device = saved, device
        self._kept: dict[str, Sae] = {}

    def at(self, site: str) -> Sae:
        if site in self._kept:
            return self._kept[site]
        sae = Sae(self.saved[site], self.device)
        if _SPARE_SAES * sum(p.nbytes for p in sae.own.parameters()) < free_bytes(self.device):
            self._kept[site] = sae
        return sae


def load_saes(folder: Path, network: Network) -> dict[str, SavedSae]:
    return saved_saes(folder, network.shape, network.pinned.source if network.pinned else None)


def download(releases: Mapping[str, str], layers: int, folder: Path) -> None:
    for number, (release, name) in enumerate(released(releases, layers)):
        try:
            sae = sae_lens().SAE.from_pretrained(release, name)
        except (OSError, ValueError, KeyError) as error:
            raise UserError(
                f"Cannot get the SAE '{name}' of '{release}' ({type(error).__name__}). Check "
                "`saes.releases`, or remove it to train small ones."
            ) from None
        for weight in sae.parameters():  # Llama Scope's are transposed views, which cannot be saved
            weight.data = weight.data.contiguous()
        sae.save_model(folder / str(number))


def at_sites(layer: Layer, before: Tensor, outputs: Tensor, mlp_out: Tensor) -> dict[str, Tensor]:
    """Each [T, width], from the stream before a layer and its heads' outputs [heads, T, d_head]."""
    attention_out = layer.write(outputs[None])[0].float()
    sites = {"a": attention_out, "m": mlp_out, "z": outputs.transpose(0, 1).flatten(1)}
    sites |= {"p": before, "q": before + attention_out, "r": before + attention_out + mlp_out}
    return {f"{kind}{layer.index}": seen.float() for kind, seen in sites.items()}


@torch.no_grad()
def site_outputs(
    network: Network, texts: Sequence[Sequence[int]], kinds: str = "am"
) -> Iterator[tuple[dict[str, Tensor], list[list[int]]]]:
    """Yield, for some texts at a time, what each site sees, [nodes, width], and each text's nodes.

    A text's first token is left out, since its activations dwarf all others.
    """
    tree, paths, outputs = TokenTree(), [], {}

    def note(layer: Layer, trace: Trace) -> None:
        seen = at_sites(layer, trace.attention_in[0], trace.attended.outputs[0], trace.mlp_out[0])
        outputs.update({site: seen[site] for site in seen if site[0] in kinds})

    for number, text in enumerate(texts, 1):
        paths.append(tree.add(text)[1:])
        if len(tree) >= _TREE_TOKENS or number == len(texts):
            embedded, frame = network.place(tree)
            forward(network, frame, Plain(network, embedded[None], note))
            yield outputs, paths
            tree, paths, outputs = TokenTree(), [], {}
