"""Beam search over token ids, and the cache that its beams share."""
