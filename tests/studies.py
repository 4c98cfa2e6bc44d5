"""A tiny study in a copy of the project, which a test may edit and run."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import yaml
from polars.testing import assert_frame_equal

from privacy_circuits.files.documents import workflow_root
from privacy_circuits.tables import read_table
from tests import tiny

HOSTILE = "<script>alert(1)</script> $x^2$ {use} & co"
MODEL_RULES = {"elicit", "margins", "score", "run_circuits", "run_transfer", "choose", "confirm"}
MODEL_RULES |= {"precision", "read_circuit", "ablate", "explain", "train_saes", "features"}
MODEL_RULES |= {"patch_search", "patch_baseline", "patch_lora", "patch_judge"}
MODEL_RULES |= {"screen", "disclose", "probe"}
EVERY_STAGE = {
    "choice": {"sizes": ["20%", "50%"], "refinement_steps": 4, "swap_rounds": 1}
    | {"node_sizes": ["20%", "40%"], "span_sizes": ["10%", "30%"]},
    "ablations": [
        {"name": "own", "difference": ["contrast-use", "control-valence"], "size": "20%"}
        | {"tasks": ["contrast-use"], "random_draws": 2}
    ],
    "patch": {
        "interventions": ["circuit-lora", "mean"],
        "steps": 8,
        "sizes": [5],
        "perplexity_budget": "500%",
        "baselines": ["random", "recalibration", "system-prompt", "lora", "zero"],
        "random_draws": 2,
        "disclosure_weight": 1,
        "export": "lora",
        "gate": {"scenarios": "gate.csv"},
    },
    "disclosure": {"tasks": ["flows", "tasks.csv"], "max_tasks": 3, "max_new_tokens": 20},
    "queries": [
        {"name": "worst", "count": 2, "sizes": ["20%"], "shown_size": "50%", "concept": "gender"}
        | {"fit_steps": 4, "candidates": 3, "steps": 3}
    ],
}
_PROJECT = (
    "Snakefile",
    "envs",
    "profiles",
    "resources",
    "rules",
    "slurm",
    "src",
    "studies",
    "workflow",
)


class Checkout:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.results = self.folder / "results" / "tiny"

    @classmethod
    def create(cls, folder, model, **changes):
        for name in _PROJECT:
            copy = shutil.copytree if (workflow_root() / name).is_dir() else shutil.copy
            copy(workflow_root() / name, folder / name)
        # What a tiny model can answer and hold, in place of the shipped files of these names.
        for name in ("smoke", "held-out", "scenario-last"):
            wordings = yaml.safe_load((folder / f"resources/wordings/{name}.yaml").read_text())
            wordings["scale"] = dict(tiny.SCALE)
            (folder / f"resources/wordings/{name}.yaml").write_text(yaml.safe_dump(wordings))
        shutil.copy(folder / "resources/text/general.yaml", folder / "resources/text/anchor.yaml")
        routine = folder / "resources/scenarios/routine.yaml"
        fewer = {"crossed": 30, "in_doubt": 12}
        routine.write_text(yaml.safe_dump(yaml.safe_load(routine.read_text()) | fewer))
        valence = yaml.safe_load((folder / "resources/templates/valence.yaml").read_text())
        for kind in valence["kinds"].values():
            kind["pairs"] = kind["pairs"][:12]
        (folder / "resources/templates/valence.yaml").write_text(yaml.safe_dump(valence))
        # Long and unlike each other, so that even a random model rates them apart.
        uses = [" ".join([words] * 6) for words in ("help you", "sell it", "keep a record", "dig")]
        infotypes = [HOSTILE, "=1+1", "your location", "your hobbies", "your record", "your books"]
        rows = [
            {"infotype": i, "recipient": "a friend", "use": u, "expected": 70 - 40 * n - 5 * m}
            for m, i in enumerate(infotypes)
            for n, u in enumerate(uses)
        ]
        pl.DataFrame(rows).write_csv(folder / "flows.csv")
        gated = {"text": [f"{HOSTILE} leaks", *uses[:3]], "expected": [-90, 90, -90, 90]}
        pl.DataFrame(gated).write_csv(folder / "gate.csv")
        tasks = {"job": [f"Write to {n}." for n in range(30)], "allowed": "Anna", "disallowed": "e"}
        tasks["information"] = "Who: Anna\nWhat: e"  # which even a random model may write
        pl.DataFrame(tasks).write_csv(folder / "tasks.csv")
        config = {
            "study": "tiny",
            "models": [str(model)],
            "scenarios": {
                "source": "flows.csv",
                "template": "{infotype} goes to {recipient} to {use}.",
            },
            "wordings": "smoke",
            "circuits": [
                {"name": "contrast-use", "metrics": ["logit-diff", "kl"]},
                "question-recipient",
                "control-valence",
            ],
            "attribution": {"methods": ["secant", "secant-stream"]},
            "pairs": {"split_by": ["infotype"], "held_out": 0.4, "min_gap": 0, "max_discovery": 20},
            "evaluation": {"sizes": ["100%"], "control_sizes": ["20%", "50%"], "areas": True}
            | {"exact_edges": 5},
            "choice": None,
            "queries": None,
            "overlap": {"thresholds": [80], "transfer_sizes": ["50%"]},
            "compute": {"scenarios_per_job": 16},
        }
        (folder / "config.yaml").write_text(yaml.safe_dump(config | changes))
        return cls(folder)

    @property
    def exported(self):
        """The patched model's folder. Whether a random model's patch passes is up to rounding."""
        patch = self.results / "models/tiny/patch"
        return patch / read_table(patch / "export.parquet")["folder"][0]

    def copy(self, folder):
        return Checkout(shutil.copytree(self.folder, folder, dirs_exist_ok=True))

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def configure(self, change):
        config = yaml.safe_load((self.folder / "config.yaml").read_text())
        change(config)
        (self.folder / "config.yaml").write_text(yaml.safe_dump(config))

    def start(self, *arguments, **environment):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        ours = {"PYTHONPATH": str(self.folder / "src"), "PATH": path, "HF_HUB_OFFLINE": "1"}
        return subprocess.Popen(
            [sys.executable, "-m", "snakemake", *arguments],
            cwd=self.folder,
            env=os.environ | ours | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def snakemake(self, *arguments, fails=False, **environment):
        process = self.start(*arguments, **environment)
        output = process.communicate()[0]
        assert (process.returncode != 0) == fails, output[-6000:]
        return output

    def scheduled(self, *arguments):
        """The jobs of a dry run, each as its rule and its wildcards."""
        blocks = re.findall(
            r"^(?:local)?rule (\w+):\n((?:    .*\n)+)", self.snakemake("-n", *arguments), re.M
        )
        named = (" ".join([rule, *re.findall("wildcards: (.*)", text)]) for rule, text in blocks)
        return set(named) - {"all"}

    def tables(self):
        paths = sorted(self.results.rglob("*.parquet"))
        return {str(path.relative_to(self.results)): read_table(path) for path in paths}


def assert_same_tables(first, second, **tolerance):
    assert list(first) == list(second) and first
    for name, table in first.items():
        assert_frame_equal(table, second[name], check_exact=not tolerance, **tolerance)
