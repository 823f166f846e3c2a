"""Figures, report pages, and the files that hold them."""
