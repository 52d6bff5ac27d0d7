"""A toy runtime, and its adapter for opconform."""
