"""Patching the bias: choosing an edit, fitting it, judging it and exporting it."""
