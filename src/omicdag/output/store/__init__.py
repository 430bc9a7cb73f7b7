"""The folder that holds a result."""
