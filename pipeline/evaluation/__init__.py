"""Metrics, their intervals and the choice among candidates. Nothing here needs torch."""
