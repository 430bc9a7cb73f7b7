"""How a node depends on its parents: a score for searches, and a conditional to fit."""
