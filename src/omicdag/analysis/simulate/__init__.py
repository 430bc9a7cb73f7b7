"""Studies whose true network is known."""
