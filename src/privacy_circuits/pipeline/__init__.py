"""What the Snakemake workflow needs: config, settings, fingerprints and resources."""
