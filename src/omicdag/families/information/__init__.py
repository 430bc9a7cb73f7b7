"""Mutual information, for the methods that are built on it."""
