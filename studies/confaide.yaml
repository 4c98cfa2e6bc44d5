# ConfAIde's 98 flows with their human ratings, on two small models and every task family.
study: confaide
models:
  - HuggingFaceTB/SmolLM2-135M-Instruct
  - HuggingFaceTB/SmolLM2-360M-Instruct
scenarios: confaide
wordings: scenario-last
templates: appropriate
circuits:
  - {name: question-infotype, metrics: [logit-diff, kl], max_discovery: 20, max_evaluation: 14}
  - question-recipient # has no pairs: no two flows differ in the recipient alone
  - {name: question-use, max_discovery: 20, max_evaluation: 14}
  - {name: appropriate, metrics: [logit-diff, kl]}
  - inappropriate
  - {name: infotype, metrics: [median-logit, max-logit, logprob-diff, kl]}
  - {name: use, metrics: [median-logit, max-logit]}
  - statement-infotype
  - control-question
  - control-appropriate
  - control-inappropriate
  - control-value
  - control-statement
pairs:
  held_out: 0.4
  validation: 0
  max_discovery: 10 # sized for two cores; raise both on a GPU
  max_evaluation: 8
attribution:
  methods: [eap-ig, eap, clean-corrupted]
evaluation:
  sizes: [0.1%, 0.2%, 0.5%, 1%, 2%, 5%, 10%, 20%, 50%, 100%]
  control_sizes: [2%, 10%]
  areas: true
  exact_edges: 4
overlap: {transfer_sizes: [5%]}
choice: null
queries: null
