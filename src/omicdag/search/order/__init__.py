"""Sampling and annealing over orders of the nodes."""
