"""Figures, report pages, and the files that hold them.

A subject's `_figures` module draws, and its `_sections` module puts words and tables around that.
`page` writes sections as HTML, and `saving` writes figures alone.
"""
