"""The functions for a notebook: circuits, ablations, explanations, statistics and figures."""
