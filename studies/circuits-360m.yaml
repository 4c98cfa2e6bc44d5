# The heads and words of a larger model, on the default study's flows and question.
study: circuits-360m
models: [HuggingFaceTB/SmolLM2-360M-Instruct]
circuits: [contrast-infotype, contrast-use]
pairs:
  split_by: [sender, recipient, transmission]
  max_discovery: 64
  max_validation: 16
  max_evaluation: 32
  min_gap: 0.25
attribution: {methods: [secant]}
choice:
  sizes: [2%]
  holds: 0.85
  refinement_steps: 0
  swap_rounds: 0
  node_sizes: [20%, 40%]
  span_sizes: [10%, 30%]
evaluation: {sizes: [2%], control_sizes: [], exact_edges: 0}
queries: null
