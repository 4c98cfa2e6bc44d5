"""From chosen prompts to their circuits, their SAE features and the tests on those."""

from itertools import chain
from pathlib import Path

import polars as pl

from privacy_circuits.circuits.selection import Size, edge_count
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.editing.patch_data import read_passages
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.pipeline.job import Job
from privacy_circuits.pipeline.plan import File, Flows
from privacy_circuits.queries.concepts import Concept, read_descriptions
from privacy_circuits.queries.found import Found
from privacy_circuits.queries.pick import from_flows, from_pairs
from privacy_circuits.queries.sae_files import check_releases, saved_saes
from privacy_circuits.queries.summary import bias_reductions, mean_ndf
from privacy_circuits.verdict.measures import misranked


def pick_queries(
    job: Job,
    source: File | Flows,
    pick: str,
    wanted: int,
    candidates: int,
    borrowed: int,
    seed: int,
) -> None:
    """Pick the prompts to explain, each with its corruptions and its paraphrases."""
    if isinstance(source, File):
        found = from_pairs(read_pairs(source.path), wanted, candidates, borrowed, seed)
    else:
        judged = misranked(job.read("bias")).select(
            "rating", bias="bias" if pick == "biased" else pick
        )
        found = from_flows(job.read("flows"), judged, *source, wanted, candidates)
    job.write(candidates=found)


def explain(
    job: Job,
    from_file: bool,
    tasks: dict[str, Variant],
    sizes: list[Size],
    fit_steps: int,
    candidates: int,
    steps: int,
    wanted: int,
    min_gap: float,
    seed: int,
) -> None:
    """Find each query's circuits by every strategy. `tasks` has the baseline's task, if any."""
    queries, task = job.read("candidates"), None
    if job.model.shape.unsupported:
        reason = "a query's circuit is of edges, and this model runs by its nodes"
        first = queries.head(1).select(pl.exclude("^.*_message$"), skipped=pl.lit(reason))
        return _write_queries(job, first, Found.of().numbered(0))

    from privacy_circuits.attribution.discovery import apply_chat_template
    from privacy_circuits.queries.explainer import Explainer
    from privacy_circuits.queries.query_set import explain_set

    queries = queries if from_file else apply_chat_template(job.network().prompter, queries)
    for variant, scores in zip(tasks.values(), job.read_each("scores"), strict=True):
        task = scores[variant.column()].to_numpy() if len(scores) else None
    counts = [edge_count(size, job.network().graph) for size in sizes]
    explainer = Explainer(job.network(), counts, seed, fit_steps, candidates, steps, task)
    seen, found = explain_set(explainer, queries, wanted, min_gap, job.shards())
    return _write_queries(job, seen, found)


def _write_queries(job: Job, seen: pl.DataFrame, found: Found) -> None:
    job.write(queries=seen, query_runs=found.runs, query_edges=found.edges)
    job.write(corruptions=found.corruptions, query_path=found.path)


def summarise_queries(job: Job, seed: int) -> None:
    """Average each strategy's NDF over the queries."""
    job.write(query_summary=mean_ndf(job.read("runs"), seed))


def train_saes(job: Job, text: str, concepts: list[Concept], files: list, seed: int) -> None:
    """Train small SAEs on general text, the flows, the concepts' texts and the queries."""
    from privacy_circuits.attribution.discovery import apply_chat_template
    from privacy_circuits.queries.train_saes import SaeTrainer

    prompter, plain = job.network().prompter, [*chain(*read_passages(text).values())]
    plain += [flow for table in job.read_each("flows") for flow in table["text"]]
    texts = prompter.plain([*chain(plain, *(concept.texts for concept in concepts))])
    for file, table in zip(files, job.read_each("candidates"), strict=True):
        table = table if file else apply_chat_template(prompter, table)
        prompts = {*table["clean"], *table["corrupted"]} - {None}
        texts += [prompter.encode(prompt, [], "A query")[0] for prompt in prompts]
    job.write(sae_quality=SaeTrainer(seed).run(job.network(), texts, Path(job.output.saes)))


def download_saes(job: Job, releases: dict[str, str]) -> None:
    """Download published SAEs, and check that they fit the model."""
    from privacy_circuits.queries.saes import download

    shape, source, folder = job.model.shape, job.model.source, Path(job.output.saes)
    check_releases(releases, shape, source)
    download(releases, shape.layers, folder)
    saved_saes(folder, shape, source)


def find_features(
    job: Job, concept: Concept, shown_size: Size, descriptions: str | None, seed: int
) -> None:
    """List the SAE features at each query circuit's sites, and switch off the concept's."""
    from privacy_circuits.queries.features import Features
    from privacy_circuits.queries.saes import load_saes

    network, described = job.network(), read_descriptions(descriptions)
    features = Features(network, load_saes(Path(job.input.saes), network), concept, described, seed)
    found = Found(*map(job.read, Found._fields))
    size = edge_count(shown_size, network.graph)
    active, ablations = features.experiments(job.read("queries"), found, size)
    job.facts["concept_features"] = len(features.of_concept)
    job.write(features=active, ablations=ablations)


def compare_features(job: Job, min_ndf: float) -> None:
    """Test whether the best circuits' features lower the bias more than others do."""
    job.write(feature_tests=bias_reductions(job.read("ablations"), min_ndf))
