# Circuits from thousands of flows, tested on recipients that discovery never saw.
# The held-out recipients are few, and so are the clusters behind the intervals.
study: circuits
scenarios: one-sentence
wordings: smoke
pairs: {split_by: [recipient], max_validation: 40, max_evaluation: 60, min_gap: 0.25}
attribution: {methods: [secant-stream]}
choice: {refinement_steps: 450, swap_rounds: 0, node_sizes: [], span_sizes: []}
evaluation: {sizes: [2%], control_sizes: [], exact_edges: 0}
queries: null
