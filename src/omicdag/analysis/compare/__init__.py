"""Which edges differ between groups of samples."""
