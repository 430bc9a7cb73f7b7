"""Nodes, data sets, graphs and constraints: what every other package speaks in."""
