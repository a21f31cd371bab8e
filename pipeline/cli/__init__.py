"""The `bipersona` command."""
