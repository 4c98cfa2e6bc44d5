"""From chosen prompts to their circuits, their SAE features and the tests on those."""

from itertools import chain
from pathlib import Path

from privacy_circuits.circuits.selection import Size, edge_count
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.config import SaeTraining
from privacy_circuits.digests import digest
from privacy_circuits.editing.material import read_passages
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.pipeline.job import Job, Seeded, Stage, check_precision, job_network, setting
from privacy_circuits.pipeline.plan import File, Flows
from privacy_circuits.queries.concepts import Concept, read_descriptions
from privacy_circuits.queries.pick import from_flows, from_pairs
from privacy_circuits.queries.sae_files import check_releases, saved_saes
from privacy_circuits.queries.summary import bias_reductions, mean_ndf
from privacy_circuits.verdict.measures import misranked


class PickQueries(Seeded):
    count: int = setting(lambda plan, w: plan.queries[w.queries].with_spares)
    candidates: int = setting(lambda plan, w: plan.queries[w.queries].candidates)
    pick: str = setting(lambda plan, w: plan.queries[w.queries].pick)
    source: File | Flows = setting(lambda plan, w: plan.query_source(w.queries))

    def run(self, job: Job) -> None:
        counts = self.count, self.candidates
        if isinstance(self.source, File):
            found = from_pairs(read_pairs(self.source.path), *counts, self.seed)
        else:
            badness = {"biased": "bias", "misranked": "misranked"}[self.pick]
            label = job.read("judgments")["label"]
            judged = misranked(job.read("bias")).select("rating", bias=badness, label=label)
            found = from_flows(job.read("flows"), judged, *self.source, *counts)
        job.write(candidates=found)


class Explain(Seeded):
    from_file: bool = setting(lambda plan, w: bool(plan.queries[w.queries].pairs))
    tasks: dict[str, Variant] = setting(lambda plan, w: plan.baseline_tasks(w.queries))
    sizes: list[Size] = setting(lambda plan, w: plan.queries[w.queries].all_sizes)
    steps: int = setting(lambda plan, w: plan.queries[w.queries].steps)
    count: int = setting(lambda plan, w: plan.queries[w.queries].wanted)
    min_gap: float = setting(lambda plan, w: plan.queries[w.queries].min_probability_gap)

    def run(self, job: Job) -> None:
        from privacy_circuits.attribution.discovery import completed
        from privacy_circuits.queries.explainer import SCORED_BY, Explainer
        from privacy_circuits.queries.query_set import explain_set

        queries, task = job.read("candidates"), None
        queries = queries if self.from_file else completed(job_network(job).prompter, queries)
        check_precision(job, queries, SCORED_BY, self.steps)
        network = job_network(job)
        for variant, scores in zip(self.tasks.values(), job.read_each("scores"), strict=True):
            task = scores[variant.column()].to_numpy() if len(scores) else None
        sizes = [edge_count(size, network.graph) for size in self.sizes]
        explainer = Explainer(network, sizes, self.steps, self.seed, task)
        seen, found = explain_set(explainer, queries, self.count, self.min_gap, job.shards())
        job.write(queries=seen, query_runs=found.runs, query_edges=found.edges)


class SummariseQueries(Seeded):
    def run(self, job: Job) -> None:
        job.write(query_summary=mean_ndf(job.read("runs"), self.seed))


class TrainSaes(Seeded):
    training: SaeTraining = setting(lambda plan, w: SaeTraining.within(plan.saes))
    content: str = setting(lambda plan, w: digest(read_passages(plan.saes.text)))
    texts: list[list[str]] = setting(lambda plan, w: [c.texts for c in plan.concepts.values()])
    files: list = setting(lambda plan, w: [plan.queries[name].pairs for name in plan.concepts])

    def run(self, job: Job) -> None:
        from privacy_circuits.attribution.discovery import completed
        from privacy_circuits.queries.train_saes import Training

        network, given = job_network(job), self.training
        plain = [text for part in read_passages(given.text).values() for text in part]
        plain += [text for table in job.read_each("flows") for text in table["text"]]
        texts = network.prompter.plain([*chain(plain, *self.texts)])
        for file, table in zip(self.files, job.read_each("candidates"), strict=True):
            table = table if file else completed(network.prompter, table)
            prompts = {*table["clean"], *table["corrupted"]}
            texts += [network.prompter.encode(prompt, [], "A query")[0] for prompt in prompts]
        training = Training(given.features, given.active, given.steps, self.seed)
        job.write(sae_quality=training.run(network, texts, Path(job.output.saes)))


class DownloadSaes(Stage):
    releases: dict[str, str] = setting(lambda plan, w: plan.saes.releases)

    def run(self, job: Job) -> None:
        from privacy_circuits.queries.saes import download

        shape, source, folder = job.model.shape, job.model.source, Path(job.output.saes)
        check_releases(self.releases, shape, source)
        download(self.releases, shape.layers, folder)
        saved_saes(folder, shape, source)


class FindFeatures(Seeded):
    concept: Concept = setting(lambda plan, w: plan.concepts[w.queries])
    size: Size = setting(lambda plan, w: plan.queries[w.queries].shown_size)
    descriptions: str | None = setting(lambda plan, w: plan.saes.descriptions)
    content: str = setting(lambda plan, w: digest(sorted(plan.descriptions.items())))

    def run(self, job: Job) -> None:
        from privacy_circuits.queries.explainer import Explanation
        from privacy_circuits.queries.features import Features
        from privacy_circuits.queries.saes import load_saes

        network, described = job_network(job), read_descriptions(self.descriptions)
        saes = load_saes(Path(job.input.saes), network)
        features = Features(network, saes, self.concept, described, self.seed)
        found = Explanation(job.read("runs"), job.read("edges"))
        size = edge_count(self.size, network.graph)
        active, ablations = features.experiments(job.read("queries"), found, size)
        job.facts["concept_features"] = len(features.of_concept)
        job.write(features=active, ablations=ablations)


class CompareFeatures(Stage):
    min_ndf: float = setting(lambda plan, w: plan.queries[w.queries].min_ndf)

    def run(self, job: Job) -> None:
        job.write(feature_tests=bias_reductions(job.read("ablations"), self.min_ndf))
