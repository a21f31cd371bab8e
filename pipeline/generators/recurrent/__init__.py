"""Paper 1's S2S baseline."""
