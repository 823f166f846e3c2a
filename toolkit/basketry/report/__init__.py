"""Figures, and the files that hold them."""
