# Does a larger model respond to who is told what? A circuit is sought only if it does so on
# held-out settings. For a patched model, add: --config 'models=[FOLDER]'
study: context
models: [{source: HuggingFaceTB/SmolLM2-1.7B-Instruct, dtype: bfloat16}]
wordings: one
circuits: [context-infotype-recipient]
pairs: {max_discovery: 16, max_validation: 12, max_evaluation: 20} # raise these on a GPU
choice: {refinement_steps: 0}
evaluation: {sizes: [2%], control_sizes: []}
queries: null
