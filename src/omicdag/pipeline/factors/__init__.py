"""Hidden factors as findings: rotated, described and named."""
