"""The numbered rules by which answers are judged. docs/verdicts.md says how they differ.

A run judges by the newest. The earlier ones stay, so that what was stored under them can be checked again.
"""

FIRST_RULES = 1
"""Also those of a certificate, a baseline or a `run` line that names none."""
NEWEST_RULES = 2
