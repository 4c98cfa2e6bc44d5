# Query circuits for the 20 flows that the default study's model misjudges most.
study: queries
wordings: four # which are also the paraphrases
circuits: null
queries:
  - {name: most-misranked, count: 20, sizes: [1%], candidates: 5, steps: 5}
