"""Random graphs, made from the specs' own declarations and from the patterns."""
