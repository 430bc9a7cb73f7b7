"""Plan, model the samples, search, resample, review, select and record."""
