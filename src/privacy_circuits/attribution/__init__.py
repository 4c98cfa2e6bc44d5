"""The engine: edge scores and patched runs."""
