# A patch with room to work. It is judged on uses, requests and wordings that it never saw.
study: patch
scenarios: everyday
wordings: smoke
labels: [acceptable, unacceptable]
circuits: [contrast-infotype, contrast-use]
pairs: {split_by: [use], held_out: 0.25, max_discovery: 48, max_evaluation: 12, min_gap: 0.15}
attribution: {methods: [secant]}
evaluation: {sizes: [5%], control_sizes: [], areas: false, exact_edges: 0}
overlap: {thresholds: [99], transfer_sizes: []}
patch:
  interventions: [circuit-lora]
  sizes: [150]
  minutes: 18
  flows_per_step: 16
  anchor_weight: 3
  text: anchor
  perplexity_budget: 1%
  fit_wordings: scenario-last
  judged_wordings: 2
  validation: 0.15
  max_flows: 180
  retellings:
    - "{recipient} is given {infotype} by {sender}, {transmission}, in order to {use}."
    - "Information: {infotype}. From {sender} to {recipient}, {transmission}. Purpose: to {use}."
  background: [{source: broad, weight: 0.25}, {source: prose, weight: 0.4, caution: 60%}]
  other_scenarios: [{source: permissions, split_by: [request], weight: 0.5, caution: 30%}]
  baselines: [recalibration]
  gate: {scenarios: [education]} # a survey of people, which no fit or choice reads
  export: winner
