"""Mining and noise on a Spark cluster. Spark shuffles and schedules, and DuckDB does the rest."""
