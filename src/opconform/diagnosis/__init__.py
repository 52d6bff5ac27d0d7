"""Why cases fail: models of causes, reruns with one thing changed, and reproductions. See docs/diagnosis.md."""
