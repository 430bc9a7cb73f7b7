"""A `Study` to a clean `Dataset`, with one fitted transform for each table."""
