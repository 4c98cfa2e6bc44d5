from pathlib import Path

from privacy_circuits.attribution.discovery import completed
from privacy_circuits.editing.material import read_passages
from privacy_circuits.pipeline.engine import lazy_network
from privacy_circuits.pipeline.job import running
from privacy_circuits.queries.train_saes import Training

with running(snakemake) as job:
    settings, network = job.settings, lazy_network(job)()
    prompter = network.prompter
    plain = [text for part in read_passages(settings["text"]).values() for text in part]
    plain += [text for table in job.read_each("scenarios") for text in table["text"]]
    texts = prompter.plain(plain + settings["concept_texts"])
    for from_file, table in zip(settings["from_file"], job.read_each("candidates"), strict=True):
        prompts = (table if from_file else completed(prompter, table)).select("clean", "corrupted")
        texts += [prompter.encode(p, [], "A query")[0] for p in set(prompts.unpivot()["value"])]
    training = Training(**settings["training"])
    job.write("sae_quality", training.run(network, texts, Path(snakemake.output.saes)))
