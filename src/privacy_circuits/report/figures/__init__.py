"""One figure to a file. Each has `draw(model)`, which yields nothing if it has no data."""
