"""The model that writes replies, its inputs and its losses."""
