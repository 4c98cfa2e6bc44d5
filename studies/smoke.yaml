# The default study on 16 flows, in a few minutes. It is far too small to support any finding.
study: smoke
scenarios: smoke
wordings: smoke
circuits: [contrast-use, control-valence]
pairs: {split_by: [use], max_discovery: 4, max_validation: 2, max_evaluation: 3, min_gap: 0}
choice: {refinement_steps: 2, swap_rounds: 1, node_sizes: [20%], span_sizes: [10%]}
evaluation: {sizes: [1%, 10%], control_sizes: [1%], exact_edges: 3}
overlap: {thresholds: [99], transfer_sizes: [1%]}
queries: [{name: most-misranked, fit_steps: 2, candidates: 2, steps: 2, sizes: [1%]}]
