"""Each part of the report, prepared once for the page and for its Markdown twin."""
