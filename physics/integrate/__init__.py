"""Stepping ensembles through time."""
