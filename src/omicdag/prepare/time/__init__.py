"""Time courses: from samples to steps, each with its past."""
