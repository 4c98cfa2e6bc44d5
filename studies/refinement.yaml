# `refined` against `eap-ig` on ConfAIde.
study: refinement
scenarios: confaide
vote: {threshold: 0.5} # 8 of 11 leaves this model a single `use` pair to learn from
circuits: [question-infotype, question-use]
pairs: {split_by: [recipient], max_discovery: 60, max_evaluation: 30}
attribution: {methods: [eap-ig, refined]}
evaluation:
  sizes: &sizes [0.1%, 0.2%, 0.5%, 1%, 2%, 5%, 10%]
  control_sizes: *sizes
  random_circuits: 0
  removal: false
  areas: false
  exact_edges: 0
overlap: {transfer_sizes: []}
