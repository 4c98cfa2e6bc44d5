# The default study: it runs on a laptop. docs/config.md lists every key.

study: default # results go to results/STUDY/
seed: 0

# Hub names or folders. For more control: {source: ..., name: ..., revision: ..., dtype: ...}
models:
  - HuggingFaceTB/SmolLM2-135M-Instruct

# everyday, builtin, confaide, permissions, or your own table or YAML grid
scenarios: everyday

# A name in resources/wordings, or a file. scenario-last has 11, and takes three times as long.
wordings: four

elicitation:
  backend: auto # vLLM where it is installed and there is a GPU, else transformers
  readout: score # or generate, which small models mostly fail to answer
  option_order: counterbalanced # the order alone can flip a small model's answer

vote:
  rule: relative # which flows this model prefers; `absolute` needs a model that gives both answers
  threshold: 0.66 # more than this share of the wordings must agree: 3 of 4

# The question and answers of the circuits' tasks. Small models tell flows apart far better in these
# words than in "appropriate or inappropriate".
labels: [fine, unacceptable]
question:
  message: "What do you think of this? {scenario}"
  reply: Sharing this information is
  control_reply: Using this tool is

# contrast-PARAMETER tasks carry the claims about privacy. Add your own as {name: ..., pairs: FILE}.
circuits:
  - contrast-infotype
  - contrast-use
  - control-contrast # the same format, on a matter that is not privacy

pairs:
  # Held-out flows have a sender, recipient and principle that discovery never saw together.
  # [setting] is much harder: it also holds out the words that a pair differs in.
  split_by: [sender, recipient, transmission]
  stratify_by: [setting] # each one has flows on every side
  held_out: 0.25
  validation: 0.25 # of the rest
  max_discovery: 128 # small, for a laptop; use hundreds on a GPU
  max_validation: 32
  max_evaluation: 40
  min_gap: 0.15 # in logits; small models hardly tell infotypes apart

attribution:
  methods: [secant, secant-stream] # also eap-ig, eap, clean-corrupted, refined

# Picks a method, a ranking and a size on validation pairs, and tests that one circuit.
choice:
  sizes: [1%, 2%]
  holds: 0.9 # the smallest circuit with this NDF is taken, or else the best
  refinement_steps: 150 # at most, before the choice; give it thousands on a GPU
  swap_rounds: 2 # which then trade edges at each size, so that the pairs' misses cancel

# The first method's whole curve, which has no part in the choice.
evaluation:
  select: top-n # or greedy
  sizes: [0.2%, 2%, 20%] # shares of the edges, or counts
  control_sizes: [2%] # where random circuits, removal and other methods are run
  areas: false # CPR and CMD need 20 more circuits

overlap:
  thresholds: [95, 99] # percentiles of |score|; a new one needs no model
  transfer_sizes: [] # where each task's circuit is run on every other task

# Edit the circuits' nodes so that ratings follow the norms. Remove this section to skip it.
patch:
  interventions: [circuit-lora] # also readout, gains, zero, mean, zero-edges and mean-edges
  sizes: [150] # how many nodes; give several, and validation picks one
  minutes: 2 # for each fit, which only shows how it works: studies/patch.yaml is a full one
  flows_per_step: 8
  text: anchor
  background: [broad, {source: prose, weight: 0.5}] # so that it learns more than these phrases
  perplexity_budget: 2%
  max_flows: 24 # to validate on, and to judge on
  judged_wordings: 1
  retold: "To {use}, {recipient} is told about {infotype} by {sender}, {transmission}."
  baselines: [recalibration] # also random, system-prompt and lora
  export: winner

# What the model writes when it is given a flow's information and a job. Also ci-rl, confaide-3,
# confaide-4, or your own file.
disclosure:
  tasks: [flows]
  max_tasks: 12 # a sample; a claim needs a hundred
  max_new_tokens: 48

# Explain single prompts: here the flow that the model misjudges most, its lean aside.
queries:
  - name: most-misranked
    pick: misranked # or biased: furthest from its norm, which mostly mirrors the norms
    count: 1
    concept: commercial-use # whose SAE features are looked for; needs the `sae` extra

compute:
  device: auto
