"""Paper 1: BPDG, and those of its baselines and ablations that fuse several attentions."""
