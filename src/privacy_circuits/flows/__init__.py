"""Scenarios, prompts, votes, bias and pairs. Imports no torch."""
