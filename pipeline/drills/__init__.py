"""Drills: questions and right answers that are made from the training profiles."""
