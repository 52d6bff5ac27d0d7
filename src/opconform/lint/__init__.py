"""Checks of a spec beyond its structure: its examples, and its agreement with ONNX."""
