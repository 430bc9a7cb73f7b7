"""The result's tables, arrays and record, and the way back from them."""
