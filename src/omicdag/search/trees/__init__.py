"""Searches that give each node one parent."""
