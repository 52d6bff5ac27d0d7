"""Runs the cases under pytest. This loads in every pytest run of the environment, so it imports nothing heavy."""
