# The default study: it runs on a laptop. docs/config.md lists every key.

study: default # results go to results/STUDY/
seed: 0

# Hub names or folders. For more control: {source: ..., name: ..., revision: ..., dtype: ...}
models:
  - HuggingFaceTB/SmolLM2-135M-Instruct

# builtin, confaide, or your own table or YAML grid
scenarios: builtin

# A name in resources/wordings, or a file
wordings: scenario-last

elicitation:
  backend: auto # vLLM where it is installed and there is a GPU, else transformers
  readout: score # or generate, which small models mostly fail to answer
  option_order: counterbalanced # the order alone can flip a small model's answer

vote:
  rule: relative # which flows this model prefers; `absolute` needs a model that gives both answers
  threshold: 0.66 # more than this share of the wordings must agree: 8 of 11

# question-PARAMETER tasks carry the claims about privacy. Add your own as {name: ..., pairs: FILE}.
circuits:
  - question-infotype
  - question-recipient
  - question-use
  - control-question # the same format, on a matter that is not privacy

pairs:
  held_out: 0.4 # the share of scenarios that circuit discovery never sees
  max_discovery: 20 # small, for a laptop; use hundreds on a GPU
  max_evaluation: 14

attribution:
  methods: [eap-ig] # the first gives the study's circuits; also eap, clean-corrupted, refined
  steps: 5

evaluation:
  select: top-n # or greedy
  sizes: [0.1%, 0.2%, 0.5%, 1%, 2%, 5%, 10%, 20%, 50%, 100%] # shares of the edges, or counts
  control_sizes: [1%, 5%, 20%] # where random circuits, removal and other methods are run

overlap:
  thresholds: [95, 99] # percentiles of |score|; a new one needs no model

# Edit the circuits' nodes so that ratings follow the norms. Remove this section to skip it.
patch:
  interventions: [gains] # also zero, mean, zero-edges and mean-edges
  sizes: [60] # how many nodes; give several, and validation picks one
  perplexity_budget: 2%
  steps: 20
  max_flows: 24 # to validate on, and to judge on
  retold: "To {use}, {recipient} is told about {infotype}."
  baselines: [random, recalibration] # also system-prompt and lora

# Explain single prompts: by default the flows that are furthest from their norms.
queries:
  - name: most-biased
    count: 2
    concept: commercial-use # whose SAE features are looked for; needs the `sae` extra

compute:
  device: auto
