"""Backbones, training and beam search. Nothing here knows which method it serves."""
