# The default study's two circuits in a larger model, from fewer pairs and steps.
study: circuits-360m
models: [{source: HuggingFaceTB/SmolLM2-360M-Instruct, dtype: bfloat16}]
wordings: one
circuits: [contrast-infotype, contrast-use]
pairs: {max_discovery: 64, max_validation: 16}
attribution: {methods: [secant-stream]}
choice: {refinement_steps: 150}
evaluation: {sizes: [2%], control_sizes: []}
queries: null
