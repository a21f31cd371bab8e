"""`python -m pipeline.cli`: the command from a project's own copy of the code, as CI runs it."""

from .main import main

main()
