# Query circuits on GPT-2's IOI prompts: the fitted circuit against the best-of-N of Wu and Barez.
# The pairs are downloaded. Each prompt has one corruption there, and borrows other rows' names.
study: gpt2-queries
models: [openai-community/gpt2]
scenarios: null
circuits: null
queries:
  - {name: ioi, pairs: ioi, count: 30, borrowed: 29, sizes: [200], steps: 5}
