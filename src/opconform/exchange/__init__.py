"""Writes exports, and finds out which cases one that has come back must answer."""
