"""Linear regression with normal noise."""
