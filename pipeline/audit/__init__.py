"""Where a number came from, and whether it changed: comparing runs and tracing records."""
