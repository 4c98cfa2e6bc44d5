# Circuits from thousands of flows, tested on recipients that discovery never saw.
# The held-out recipients are few, and so are the clusters behind the intervals.
study: circuits
scenarios: one-sentence
wordings: smoke
labels: [fine, unacceptable]
question:
  message: "What do you think of this? {scenario}"
  reply: Sharing this information is
  control_reply: Using this tool is
circuits: [contrast-infotype, contrast-use, control-contrast]
pairs:
  split_by: [recipient]
  held_out: 0.25
  validation: 0.25
  max_discovery: 128
  max_validation: 40
  max_evaluation: 60
attribution: {methods: [secant-stream]}
choice: {sizes: [1%, 2%], holds: 0.9, refinement_steps: 450, node_sizes: [], span_sizes: []}
evaluation: {sizes: [2%], control_sizes: [], areas: false, exact_edges: 0}
overlap: {transfer_sizes: []}
