"""Rows and cells to a matrix of measurements."""
