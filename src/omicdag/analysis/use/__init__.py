"""Putting the fitted model to work."""
