# `refined` against `eap-ig` on GPT-2, with the IOI pairs.
study: refinement-ioi
models: [openai-community/gpt2]
scenarios: null
circuits: [{name: ioi, pairs: ioi}]
pairs: {held_out: 0.4, validation: 0, max_discovery: 200, max_evaluation: 50}
attribution: {methods: [eap-ig, refined]}
evaluation:
  sizes: &sizes [0.1%, 0.2%, 0.5%, 1%, 2%, 5%, 10%]
  control_sizes: *sizes
  random_circuits: 0
choice: null
queries: null
