"""The engine's side of backends: finding them, lowering programs for them, and driving their workers."""
