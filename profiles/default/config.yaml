# Each rule's `code` param replaces Snakemake's own code trigger, which misses imported modules.
rerun-triggers: [mtime, params, input, software-env]
# Outputs are written atomically and long jobs resume, so an interrupted job can simply run again.
rerun-incomplete: true
scheduler: greedy
# A rule starts its own process, and needs no second Snakemake around it.
force-use-threads: true
# A run holds its study's folder with a lock that ends with it. Snakemake's own outlives a kill.
nolock: true
