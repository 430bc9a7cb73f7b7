"""The distribution of each node given its parents, once the graph is known."""
