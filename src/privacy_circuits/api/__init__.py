"""The Python functions that ask a model: `rate`, `disclose` and `compare`."""
