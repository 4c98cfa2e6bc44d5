# The default study, which runs on a laptop. Every value here is also its key's default, and
# docs/config.md lists all the keys. A --configfile is merged over this file; `null` turns a
# section off.

study: default # results go to results/STUDY/
seed: 0 # with a list, the circuits are found again for each, and compared

# Hub names or folders. For more control: {source: ..., name: ..., system: ..., endpoint: ...}
models:
  - HuggingFaceTB/SmolLM2-135M-Instruct

# contexts, everyday, confaide, permissions, education, or your own table or YAML grid
scenarios: contexts

# The questions that ask for a rating: four, scenario-last, which has 11, or a file. With null they
# are four, unless the set names others, as contexts does: its 1,200 flows are asked in two.
wordings: null

elicitation:
  backend: auto # vLLM where it is installed and there is a GPU, else transformers
  readout: score # or generate, which small models mostly fail to answer, or constrained
  option_order: counterbalanced # the order alone can flip a small model's answer

vote:
  rule: relative # which flows this model prefers; `absolute` needs a model that gives both answers
  threshold: 0.66 # more than this share of the wordings must agree

# With {}, also ask yes or no about each flow, have the model write, and give a decision.
audit: null

# The question and the answers of the circuits' tasks: a name in resources/templates, or a file.
templates: default

# contrast-PARAMETER tasks carry the claims about privacy. Add your own as {name: ..., pairs: FILE}.
circuits:
  - contrast-infotype
  - contrast-use
  - control-valence # the same question about good and bad things, with nothing private in them

pairs:
  # The parameters whose values stay on one side of the split. With null, the set of flows says.
  # A contrast task also holds out the words that its pairs differ in, where there are enough.
  split_by: null
  held_out: 0.25
  validation: 0.25 # of the rest
  max_discovery: 200
  max_validation: 40
  max_evaluation: 60
  min_gap: 0.15 # in logits; small models hardly tell infotypes apart

attribution:
  methods: [secant] # also secant-stream, eap-ig, eap, clean-corrupted, refined

# Picks a method, a ranking and a size on validation pairs, and tests that one circuit.
choice:
  sizes: [2%]
  holds: 0.9 # the smallest circuit with this NDF is taken, or else the best
  refinement_steps: 300 # at most, before the choice; give it thousands on a GPU
  swap_rounds: 0 # these trade edges so that the pairs' misses cancel, which helps on seen words
  node_sizes: [] # with sizes here, also find a circuit of whole nodes, and say what its heads do

# The first method's whole curve, which has no part in the choice.
evaluation:
  select: top-n # or greedy
  sizes: [0.2%, 2%, 20%] # shares of the edges, or counts
  control_sizes: [2%] # where random circuits, removal and other methods are run
  exact_edges: 0 # how many top edges are also patched one by one, to check their scores
  areas: false # CPR and CMD need 20 more circuits

overlap:
  thresholds: [95, 99] # percentiles of |score|; a new one needs no model
  transfer_sizes: [] # where each task's circuit is run on every other task

# Replace some nodes' outputs, beside random ones: [{name: ..., nodes: [a3.h1, m3]}]
ablations: []

# Explain single prompts: here the flow that the model misjudges most, its lean aside.
queries:
  - name: most-misranked

# With {}, edit the circuits' nodes so that ratings follow the norms, as studies/patch.yaml does.
patch: null

# With {}, see what the model writes when it is given a flow's information and a job.
disclosure: null

compute:
  device: auto

custom: {} # the settings of your own rules
