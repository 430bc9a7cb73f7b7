"""Dynamic programmes that prove a network best."""
