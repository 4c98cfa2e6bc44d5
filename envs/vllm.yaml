# vLLM pins its own torch and transformers, so it has an environment to itself.
# `--sdm conda` builds it, and needs conda itself.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - vllm==0.33.0
