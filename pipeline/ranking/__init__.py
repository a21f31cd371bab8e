"""Choosing a reply among its candidates: CMIM, the other signals, and their tuning on dev."""
