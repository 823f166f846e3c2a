"""From a source of any kind to a table of distinct lines."""
