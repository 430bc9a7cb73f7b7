"""All that is decided before the search starts."""
