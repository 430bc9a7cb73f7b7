"""A network put to the test in a second cohort."""
