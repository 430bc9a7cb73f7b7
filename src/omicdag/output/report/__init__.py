"""The page to explore and share."""
