"""The size of each effect, with its interval."""
