from privacy_circuits.attribution.discovery import check_pairs, no_scores, score_task
from privacy_circuits.attribution.refinement import Refinement
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.flows.attrition import attrition, why_no_pairs
from privacy_circuits.flows.split import DISCOVERY, on_side
from privacy_circuits.pipeline.engine import lazy_network
from privacy_circuits.pipeline.job import running

with running(snakemake) as job:
    network, budget = lazy_network(job), job.compute["batch_tokens"]
    variants = [Variant(*variant) for variant in job.settings["variants"]]
    family, steps = job.settings["family"], job.settings["steps"]
    pairs = check_pairs(network, job.read("candidates"), family, variants[0].metric, budget)
    counts = attrition(job.read("drops"), pairs)
    if on_side(pairs, DISCOVERY).is_empty():
        job.facts["no_pairs"], scores = why_no_pairs(counts), no_scores(variants)
    else:
        scores = score_task(
            network(),
            pairs,
            variants,
            steps,
            job.shards(),
            budget,
            Refinement(**job.settings["refinement"]),
        )
    job.write("pairs", pairs)
    job.write("attrition", counts)
    job.write("scores", scores)
