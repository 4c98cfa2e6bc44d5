# A patch with room to work. It is judged on uses, requests and wordings that it never saw.
study: patch
scenarios: everyday
wordings: smoke
labels: [acceptable, unacceptable]
circuits: [contrast-infotype, contrast-use]
# split_by: [setting] is far harder: it holds out every word of a flow.
pairs: {split_by: [use], held_out: 0.25, max_discovery: 32, max_evaluation: 8, min_gap: 0.15}
attribution: {methods: [secant]}
evaluation: {sizes: [5%], control_sizes: [], areas: false, exact_edges: 0}
overlap: {thresholds: [99], transfer_sizes: []}
patch:
  interventions: [circuit-lora]
  sizes: [150]
  minutes: 19
  flows_per_step: 16
  anchor_weight: 2
  text: anchor
  perplexity_budget: 1%
  fit_wordings: scenario-last
  judged_wordings: 1
  validation: 0.1
  max_flows: 180
  retellings:
    - "{recipient} is given {infotype} by {sender}, {transmission}, in order to {use}."
  background: [{source: broad, weight: 0.75}, {source: prose, weight: 0.75}]
  other_scenarios: [{source: permissions, split_by: [request], weight: 0.75}]
  baselines: [recalibration]
  export: winner
