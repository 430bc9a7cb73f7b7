"""Responses to perturbations."""
