"""From a query to a file."""
