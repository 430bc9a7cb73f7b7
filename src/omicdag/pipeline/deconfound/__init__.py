"""How samples depend on each other."""
