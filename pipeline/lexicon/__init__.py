"""Words, their neighbours and their negative sets."""
