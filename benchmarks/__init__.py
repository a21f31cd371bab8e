"""Speed, measured beside the best peers."""
