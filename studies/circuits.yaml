# The default study's infotype circuit, with every pair that there is and a longer refinement.
# Its held-out pairs are the default study's, which runs the control's circuit on them.
study: circuits
scenarios: everyday
wordings: four
labels: [acceptable, unacceptable]
circuits: [contrast-infotype]
pairs:
  split_by: [sender, recipient, transmission]
  held_out: 0.25
  validation: 0.25
  max_discovery: 400
  max_validation: 32
  max_evaluation: 40
  min_gap: 0.15
attribution: {methods: [secant-stream]}
choice:
  sizes: [2%]
  refinement_steps: 1050
  both_directions: true
  node_sizes: []
  span_sizes: []
evaluation: {sizes: [2%], control_sizes: [], areas: false, exact_edges: 0}
overlap: {transfer_sizes: []}
