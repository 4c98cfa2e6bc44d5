"""What every model job needs: files, prompts, weights and batch sizes."""
