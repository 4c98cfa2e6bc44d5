"""A model's verdict against a policy, in measures and words that need no specialist."""
