# Hanna, Pezzelle and Belinkov (2024) on GPT-2: greedy circuits, found and evaluated on all rows.
# Their pairs, in `hannamw/eap-ig-faithfulness`, state no licence, so they are not shipped. Convert
# its GPT-2 IOI and gender-bias tables to pairs files, with <|endoftext|> before each prompt and the
# answers as text, and save them at the paths below.
study: gpt2-replication
models: [openai-community/gpt2]
scenarios: null
circuits:
  - {name: ioi, pairs: $PRIVACY_CIRCUITS_DATA/pairs/ioi.csv}
  - {name: gender-bias, pairs: $PRIVACY_CIRCUITS_DATA/pairs/gender-bias.csv}
pairs: {held_out: 0, max_discovery: 1000}
attribution: {methods: [eap-ig, eap], steps: 5}
evaluation:
  select: greedy
  sizes: [200, 500, 1000]
  control_sizes: [200, 500, 1000]
  random_circuits: 0
  exact_edges: 0
choice: null
queries: null
