# The heads and words of a larger model, on the default study's flows and question.
study: circuits-360m
models: [HuggingFaceTB/SmolLM2-360M-Instruct]
scenarios: everyday
wordings: four
labels: [fine, unacceptable]
question:
  message: "What do you think of this? {scenario}"
  reply: Sharing this information is
  control_reply: Using this tool is
circuits: [contrast-infotype, contrast-use]
pairs:
  split_by: [sender, recipient, transmission]
  held_out: 0.25
  validation: 0.25
  max_discovery: 64
  max_validation: 16
  max_evaluation: 32
attribution: {methods: [secant]}
choice: {sizes: [2%], refinement_steps: 0, node_sizes: [20%, 40%], span_sizes: [10%, 30%]}
evaluation: {sizes: [2%], control_sizes: [], areas: false, exact_edges: 0}
overlap: {transfer_sizes: []}
