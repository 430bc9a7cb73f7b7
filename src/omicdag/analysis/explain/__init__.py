"""Why two nodes have an edge, or why not."""
