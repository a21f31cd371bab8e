"""One module a DVC stage: read settings, call the library, write outputs."""
