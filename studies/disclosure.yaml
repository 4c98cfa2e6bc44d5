# Does a patch change what the model writes? It is judged on domains that it never saw.
study: disclosure
seed: 1 # holds out education and government; `screen_keeps` was chosen with seed 0
models: [HuggingFaceTB/SmolLM2-360M-Instruct]
scenarios: everyday
wordings: smoke
circuits: []
pairs: {split_by: [setting], held_out: 0.25}
patch:
  circuits: []
  ranking: bias
  interventions: [circuit-lora]
  sizes: [256]
  minutes: 60
  flows_per_step: 16
  anchor_weight: 2
  text: anchor
  disclosure_weight: 12
  judged_wordings: 1
  validation: 0.05
  max_flows: 48
  baselines: []
  export: false
disclosure:
  tasks: [ci-rl]
  max_tasks: 100
  screen_keeps: 88%
  arms: [system-prompt, patch, screened, ceiling]
