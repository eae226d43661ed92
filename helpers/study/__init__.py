"""From parameters to datasets, and from datasets to results."""
