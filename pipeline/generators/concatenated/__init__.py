"""Profiles, history and reply as one sequence: paper 2's model, and TransferTransfo."""
