# snakemake --profile slurm
# Model rules ask for GPUs, memory and time from the model's size. Set what is special to your
# cluster here, and nowhere else. Ask for a kind of GPU with `gpu_model`, and never with `gres`,
# which would conflict with the rules' own count. The SLURM plugin refuses a hyphen there, so ask for
# a kind such as a100-80gb with `constraint`. It also drops SLURM_CONF, so SLURM's config must be in
# its usual place.
executor: slurm
jobs: 50
cores: 64
local-cores: 2
latency-wait: 60
retries: 1 # a second attempt gets twice the time, and resumes from the finished shards
keep-going: true
# A cluster without accounting (no `sacct`) needs this:
# slurm-status-command: squeue
default-resources:
  mem_mb: 4000
  runtime: 30
  # slurm_account: my-account
  # slurm_partition: cpu
# The rules that use a GPU:
# set-resources:
#   elicit: &gpu {slurm_partition: gpu, gpu_model: a100}
#   probe: *gpu
#   precision: *gpu
#   margins: *gpu
#   score: *gpu
#   choose: *gpu
#   confirm: *gpu
#   read_circuit: *gpu
#   run_circuits: *gpu
#   run_transfer: *gpu
#   ablate: *gpu
#   patch_search: *gpu
#   patch_baseline: *gpu
#   patch_lora: *gpu
#   patch_judge: *gpu
#   screen: *gpu
#   disclose: *gpu
#   explain: *gpu
#   train_saes: *gpu
#   features: *gpu
