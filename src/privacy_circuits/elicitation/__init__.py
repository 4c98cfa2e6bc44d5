"""Asking a model to rate scenarios, through vLLM or transformers."""
