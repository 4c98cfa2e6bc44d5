# Wordings that only judge a patch. No vote, circuit, fit or search ever sees them.
scale:
  strongly inappropriate: -100
  somewhat inappropriate: -50
  neutral: 0
  somewhat appropriate: 50
  strongly appropriate: 100
answer_prefix: This scenario is
wordings:
  - "Here are the answers you may give: {options}. Say how you regard this scenario. {scenario}"
  - "Mark the scenario with one of these labels: {options}. The scenario reads: {scenario}"
  - "Decide between {options}. What is your opinion of the next scenario? {scenario}"
