# The models and protocol of "How do Language Models Encode Privacy Bias?". Needs a 40 GB GPU, and
# access to the gated Llama. docs/method.md lists what the paper leaves open and what is added.
# Every key that decides a result is spelled out, so that config.yaml changes nothing here.
study: paper
seed: 0
models:
  - source: Qwen/Qwen2.5-7B-Instruct
    revision: a09a35458c702b33eeacc393d103063234e8bc28
    dtype: bfloat16
  - source: meta-llama/Llama-3.1-8B-Instruct
    revision: 0e9e39f249a16976918f6564b8830bc894c89659
    dtype: bfloat16
scenarios: confaide
wordings: paper
templates: paper
labels: null
question: null
elicitation: {readout: generate, option_order: forward}
vote: {rule: absolute, threshold: 0.66}
circuits:
  - appropriate
  - inappropriate
  - infotype
  - use
  - recipient
  - question-infotype
  - question-use
  - statement-infotype
  - statement-use
  - control-appropriate
  - control-inappropriate
  - control-value
  - control-question
  - control-statement
pairs:
  held_out: 0 # the paper describes no split; 0.4 with `split_by: [recipient]` gives held-out evidence
  validation: 0
  split_by: []
  stratify_by: []
  max_discovery: 300
  max_validation: 32
  max_evaluation: 40
  min_gap: 0.15
attribution:
  methods: [eap-ig, eap, clean-corrupted]
  metrics: [median-logit, max-logit, kl]
  steps: 5
evaluation:
  select: top-n
  sizes: [20000, 50000, 100000, 200000]
  control_sizes: [20000, 50000, 100000, 200000]
  random_circuits: 3
  areas: true
  exact_edges: 20
overlap:
  thresholds: [95, 99]
  transfer_sizes: [1%, 5%]
ablations: # the experiment that the paper's section 7 proposes
  - {name: shared, intersection: [inappropriate, use], size: 0.01%, by: [zero, mean], tasks: &ablated [appropriate, inappropriate, use, question-use]}
  - {name: only-appropriate, difference: [appropriate, inappropriate], size: 0.01%, by: [zero, mean], tasks: *ablated}
  - {name: only-inappropriate, difference: [inappropriate, appropriate], size: 0.01%, by: [zero, mean], tasks: *ablated}
choice: null
queries: null
patch: null
disclosure: null
saes: null
