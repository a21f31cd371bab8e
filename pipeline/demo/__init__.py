"""The synthetic corpus that the default preset runs on."""
