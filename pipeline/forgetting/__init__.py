"""Deleting a person's dialogues, and all that was made from them."""
