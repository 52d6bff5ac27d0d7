"""The text of a finding for the runtime's own tracker, whose readers have never heard of this suite."""
