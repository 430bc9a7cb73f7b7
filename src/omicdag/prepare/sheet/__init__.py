"""What the sample sheet says: covariates, outcomes and perturbations."""
