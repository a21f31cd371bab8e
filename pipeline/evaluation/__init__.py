"""Metrics and their intervals. Nothing here needs torch."""
