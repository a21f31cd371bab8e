"""Questions about both profiles whose answers are known by construction, and their scorer."""
