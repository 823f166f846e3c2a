"""Hiding sensitive itemsets and rules by deleting lines."""
