"""A bot whose replies come as a file, keyed by the ids that `bipersona contexts` writes."""
