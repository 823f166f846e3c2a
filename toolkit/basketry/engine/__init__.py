"""What every subject stands on: the connection, templates, transactions and the catalog."""
