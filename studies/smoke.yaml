# Every stage but the optional SAE features, in a few minutes.
# Far too small to support any finding.
study: smoke
scenarios: smoke
wordings: smoke
circuits: [question-use, control-question]
pairs: {held_out: 0.5, split_by: [infotype], max_discovery: 4, max_evaluation: 3}
evaluation: {sizes: [1%, 10%], control_sizes: [1%], areas: false, exact_edges: 3}
overlap: {thresholds: [99], transfer_sizes: [1%]}
patch: {sizes: [5], steps: 2, validation: 0.5, baselines: [recalibration]}
queries:
  - {name: most-biased, count: 1, candidates: 2, steps: 2, sizes: [1%]}
