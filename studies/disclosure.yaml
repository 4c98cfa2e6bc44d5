# Does a patch change what the model writes? It is judged on domains that it never saw.
study: disclosure
seed: 1 # holds out education and government; the screen's bar was designed with seed 0
models: [HuggingFaceTB/SmolLM2-360M-Instruct]
scenarios: everyday
wordings: smoke
circuits: null
pairs: {split_by: [setting]}
queries: null
patch: {sizes: [256], disclosure_weight: 12, background: [], baselines: [], export: false}
disclosure:
  tasks: [ci-rl]
  arms: [system-prompt, patch, screened, ceiling]
