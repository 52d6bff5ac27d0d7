"""Graphs of specified ops: a case, its text, its digest and its ONNX model."""
