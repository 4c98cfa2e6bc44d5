# Hanna, Pezzelle and Belinkov (2024) on GPT-2: greedy circuits, found and evaluated on all rows.
# The pairs are downloaded.
study: gpt2-replication
models: [openai-community/gpt2]
scenarios: null
circuits: [{name: ioi, pairs: ioi}]
pairs: {held_out: 0, max_discovery: 1000}
attribution: {methods: [eap-ig, eap], steps: 5}
evaluation:
  select: greedy
  sizes: [200, 500, 1000]
  control_sizes: [200, 500, 1000]
  random_circuits: 0
choice: null
queries: null
