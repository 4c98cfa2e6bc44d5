from pathlib import Path

from privacy_circuits.editing.card import model_card
from privacy_circuits.editing.edits import why_not_exportable
from privacy_circuits.editing.export import export
from privacy_circuits.editing.verdict import Verdict
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.pipeline.job import running
from privacy_circuits.tables import write_text

with running(snakemake) as job:
    edit, shape, folder = job.read("edit"), job.model.shape, Path(snakemake.output.checkpoint)
    if reason := why_not_exportable(edit, shape):
        print(card := f"Nothing was exported: {reason}.\n")
    else:
        tokenizer = Prompter.load(job.model).tokenizer
        export(load_weights(job.model, job.dtype, "cpu"), tokenizer, shape, edit, folder)
        verdict = Verdict(job.read("search"), job.read("evidence"), job.settings["budget"])
        card = model_card(
            job.model,
            edit,
            verdict,
            "; ".join(job.read("tuning")["expected_source"].unique().sort()),
        )
    write_text(folder / "README.md", card)
