"""The fitted model, and the result that holds it."""
