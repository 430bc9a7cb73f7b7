"""Hill climbing and pruning."""
