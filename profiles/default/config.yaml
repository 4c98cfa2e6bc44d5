# A stage's `version` says when its code gives other results, so a reinstall or a new comment reruns
# nothing. Snakemake's `code` trigger would go by the times of the scripts.
rerun-triggers: [mtime, params, input]
# Outputs are written atomically and long jobs resume, so an interrupted job can simply run again.
rerun-incomplete: true
scheduler: greedy
show-failed-logs: true
# A run holds its study's folder with a lock that ends with it. Snakemake's own outlives a kill.
nolock: true
