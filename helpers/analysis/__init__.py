"""Analysis: freps and alignment, ranking and classification. Nothing here knows a corpus or a notebook."""
