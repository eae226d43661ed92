"""From parameters to datasets, and from datasets to their representations and tokens."""
