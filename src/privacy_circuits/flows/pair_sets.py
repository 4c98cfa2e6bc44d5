"""Pairs that can be named in place of a file. The public ones have the MIT licence."""

from pathlib import Path

from privacy_circuits.files.documents import user_file, user_path, workflow_root
from privacy_circuits.flows.datasets import Download

_GITHUB = "https://raw.githubusercontent.com"
PUBLIC_PAIRS = {
    "ioi": Download(  # with GPT-2's token ids
        "pairs",
        f"{_GITHUB}/tony10101105/Query-Circuit-Discovery/9a320ded971787cdfd5351b8d9be64ac52ab562b"
        "/EAP-IG/probing_dataset",
        {"ioi_gpt2.csv": "30eca50599e6ed65f7dabf2353bc8f3dbacc2ce5784a9c490f96ae159ae667e8"},
    ),
    "ioi-llama": Download(  # with Llama 3's
        "pairs",
        f"{_GITHUB}/hannamw/EAP-IG/795f5607b25638935aec89aee3c1cb4bd9ed72f1",
        {"ioi_llama.csv": "8d457ed826f8b69bddee0853b0f1882f870ae0c392b1661a23f665cefccfcf0a"},
    ),
}


def pairs_file(source: str | Path) -> Path:
    """Find a user's file, or else a public set, or else one in resources/pairs."""
    name = str(source)
    if name.replace("-", "").isalnum() and len(name) < 40 and not user_path(name).exists():
        if name in PUBLIC_PAIRS:
            return PUBLIC_PAIRS[name].paths()[0]
        if (shipped := workflow_root() / "resources" / "pairs" / f"{name}.csv").exists():
            return shipped
    return user_file(source, "pairs")
