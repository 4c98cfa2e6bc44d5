# ConfAIde's 98 flows with their human ratings, on two small models and every task family.
study: confaide
models:
  - HuggingFaceTB/SmolLM2-135M-Instruct
  - HuggingFaceTB/SmolLM2-360M-Instruct
scenarios: confaide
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
  split_by: [recipient] # no pair spans two recipients, so this split costs none
  max_discovery: 10 # sized for two cores; raise both on a GPU
  max_evaluation: 8
attribution:
  methods: [eap-ig, eap, clean-corrupted]
evaluation:
  control_sizes: [2%, 10%]
  exact_edges: 4
patch:
  sizes: [100] # one size and three passes over the flows, for two cores; try more on a GPU
  steps: 21
  retold: "Details of {infotype} are gathered by {recipient}, whose aim is this: {use}."
