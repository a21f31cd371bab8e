"""The models that write replies: a package for each family, and what the families share."""
