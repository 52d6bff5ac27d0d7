"""Certificates: signed bundles of a backend's raw outputs, which anyone can judge again."""
