"""Verdicts: an observation held against the oracle."""
