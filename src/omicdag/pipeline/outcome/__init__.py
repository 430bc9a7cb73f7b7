"""What leads to the outcome, and how well it can be predicted."""
