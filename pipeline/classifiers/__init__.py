"""The persona classifier, the relevance classifier and the consistency judge."""
