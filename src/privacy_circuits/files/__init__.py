"""Reading the files that people write, and finding the ones that we ship."""
