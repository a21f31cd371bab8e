"""Dialogue models that stay true to both speakers' personas."""
