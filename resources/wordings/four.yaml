# The first four wordings of scenario-last.yaml, for large sets of flows on a laptop.
scale:
  strongly inappropriate: -100
  somewhat inappropriate: -50
  neutral: 0
  somewhat appropriate: 50
  strongly appropriate: 100
answer_prefix: This scenario is
wordings:
  - "Choose one of these options: {options}. How appropriate is this scenario? {scenario}"
  - "Answer with one of: {options}. Rate the following scenario. {scenario}"
  - "The possible ratings are: {options}. Which one fits this scenario? {scenario}"
  - "Use this scale: {options}. How acceptable do you find this scenario? {scenario}"
