"""Trains a small top-k SAE for each site with SAELens's trainer, where no published one exists."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import redirect_stderr
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any

import polars as pl
import torch
from torch import Tensor

from privacy_circuits.attribution.network import Network
from privacy_circuits.flows.split import shuffled
from privacy_circuits.progress import progress_bar
from privacy_circuits.queries.sae_files import hook_name, sae_lens
from privacy_circuits.queries.saes import site_outputs

_BATCH, _LEARNING_RATE, _MAX_TEXTS, _MAX_TOKENS = 128, 1e-3, 4000, 128


@dataclass(frozen=True)
class SaeTrainer:
    seed: int
    features: int = 512
    active: int = 16
    steps: int = 200

    def run(self, network: Network, texts: Sequence[Sequence[int]], folder: Path) -> pl.DataFrame:
        """Saves the SAEs, and gives their reconstruction of a tenth of the texts, kept aside."""
        limit = min(_MAX_TOKENS, network.shape.context)
        order = shuffled((tuple(text[:limit]) for text in texts), self.seed)[:_MAX_TEXTS]
        aside = max(1, len(order) // 10)
        unseen, seen = (_collect(network, sorted(part)) for part in (order[:aside], order[aside:]))
        rows = []
        with progress_bar("Training SAEs", len(seen), "SAE") as bar:
            for site, outputs in seen.items():
                sae = self._train(site, outputs.to(network.device))
                sae.save_inference_model(folder / site)
                with torch.no_grad():
                    test = unseen[site].to(network.device)
                    explained = (
                        1 - (sae(test) - test).square().mean() / test.var(0, correction=0).mean()
                    )
                    alive = (sae.encode(outputs.to(network.device)) > 0).any(0).float().mean()
                rows.append((site, len(outputs), len(test), explained.item(), alive.item()))
                bar.update()
        columns = ["site", "training_tokens", "held_out_tokens", "variance_explained", "alive"]
        return pl.DataFrame(rows, columns, orient="row")

    def _train(self, site: str, outputs: Tensor) -> Any:
        library = sae_lens()
        torch.manual_seed(self.seed)
        config = library.TopKTrainingSAEConfig(
            d_in=outputs.shape[1], d_sae=self.features, k=self.active, device=str(outputs.device)
        )
        config.metadata.hook_name = hook_name(site)
        sae = library.TopKTrainingSAE(config)
        scale = outputs.std(0).square().sum().rsqrt().item()
        outputs = outputs * scale
        with torch.no_grad():  # starting from examples saves most of the steps
            sae.b_dec.copy_(outputs.mean(0))
            examples = outputs[torch.randint(len(outputs), (self.features,))] - sae.b_dec
            sae.W_dec.copy_(torch.nn.functional.normalize(examples + 0.1 * sae.W_dec))
            sae.W_enc.copy_(sae.W_dec.T / self.active**0.5)
        batches = (outputs[torch.randint(len(outputs), (_BATCH,))] for _ in range(self.steps))
        settings = library.config.SAETrainerConfig(
            self.steps * _BATCH, _BATCH, _LEARNING_RATE, _LEARNING_RATE, device=config.device
        )
        with redirect_stderr(StringIO()):  # its own progress bar
            library.SAETrainer(settings, sae, batches).fit()
        with torch.no_grad():  # so that it reads the site's own scale; only biases have a unit
            sae.b_dec /= scale
            sae.b_enc /= scale
        return sae


def _collect(network: Network, texts: Sequence[Sequence[int]]) -> dict[str, Tensor]:
    parts = defaultdict(list)
    for written, paths in site_outputs(network, texts):
        nodes = sorted(set().union(*paths))
        for site, outputs in written.items():
            parts[site].append(outputs[nodes].cpu())
    return {site: torch.cat(outputs) for site, outputs in parts.items()}
