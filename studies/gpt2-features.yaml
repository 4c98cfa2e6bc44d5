# The SAE experiment of Wu and Barez on GPT-2, with the fitted circuit as a third arm. It needs the
# `sae` extra, and trains small SAEs. For published ones, add:
#   saes: {releases: {gpt2-small-mlp-tm: "blocks.{layer}.hook_mlp_out"}}
study: gpt2-features
models: [openai-community/gpt2]
scenarios: null
circuits: null
queries:
  - {name: gender, pairs: gender, count: 24, sizes: [150], fit_steps: 40, steps: 5, concept: gender}
