"""A bot behind an OpenAI-compatible server."""
