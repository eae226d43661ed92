"""Readers: from the files that users bring to DataFrames labelled in IPA."""
