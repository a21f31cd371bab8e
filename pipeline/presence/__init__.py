"""Heuristic labels: whose profile each reply mentions, and why."""
