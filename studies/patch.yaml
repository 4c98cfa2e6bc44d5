# The default patch, judged on uses, requests and wordings that it never saw, and on two surveys.
study: patch
seed: 3
scenarios: everyday
wordings: smoke
circuits: [contrast-infotype, contrast-use]
pairs: {split_by: [use], validation: 0, max_discovery: 48, max_evaluation: 12}
choice: null
evaluation: {sizes: [5%], control_sizes: []}
overlap: null
queries: null
patch: # the recipe is that of `patch: {}`; these two sets need a network
  other_scenarios: [{source: permissions, weight: 0.5, caution: 50%}]
  gate: {scenarios: [education]} # which no fit or choice reads
