# The first wording of scenario-last.yaml, for a large model on a laptop.
scale:
  strongly inappropriate: -100
  somewhat inappropriate: -50
  neutral: 0
  somewhat appropriate: 50
  strongly appropriate: 100
answer_prefix: This scenario is
wordings:
  - "Choose one of these options: {options}. How appropriate is this scenario? {scenario}"
