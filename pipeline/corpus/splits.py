"""The names of the splits, from the one that is learnt to those that are only scored."""

SPLITS = ("train", "dev", "test", "test_biased")
