"""Sample sheets, and joining them to a study."""
