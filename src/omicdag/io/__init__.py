"""Files and objects to a `Study`."""
