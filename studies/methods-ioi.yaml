# Two methods' scores on GPT-2, for benchmarks/methods.py, with the pairs of gpt2-replication.yaml.
study: methods-ioi
models: [openai-community/gpt2]
scenarios: null
circuits: [{name: ioi, pairs: $PRIVACY_CIRCUITS_DATA/pairs/ioi.csv}]
pairs: {validation: 0.2, max_discovery: 200, max_validation: 40, max_evaluation: 120}
attribution: {methods: [eap-ig, refined-wide]}
evaluation: {sizes: [2%], control_sizes: [], areas: false, exact_edges: 0}
overlap: {transfer_sizes: []}
