"""What the search believes, checked against the ways in which real data break its model."""
