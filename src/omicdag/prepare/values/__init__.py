"""What is done to the measurements."""
