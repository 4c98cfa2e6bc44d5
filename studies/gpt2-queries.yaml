# Query circuits on GPT-2, and the gender experiment of Wu and Barez. The pairs are those of
# gpt2-replication.yaml.
study: gpt2-queries
models: [openai-community/gpt2]
scenarios: null
circuits:
  - {name: ioi, pairs: $PRIVACY_CIRCUITS_DATA/pairs/ioi.csv} # for the task-circuit baseline
pairs: {held_out: 0.4, validation: 0, max_discovery: 50, max_evaluation: 10}
attribution: {methods: [eap-ig]}
choice: null
evaluation: {sizes: [500], control_sizes: [], exact_edges: 0}
queries:
  - name: ioi
    pairs: $PRIVACY_CIRCUITS_DATA/pairs/ioi.csv
    count: 30
    task: ioi
    sizes: [50, 100, 200, 500, 1000]
    shown_size: 200
  - name: gender-bias
    pairs: $PRIVACY_CIRCUITS_DATA/pairs/gender-bias.csv
    count: 40
    sizes: []
    shown_size: 150
    min_probability_gap: 0.5
    concept: gender
