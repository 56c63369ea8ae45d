"""A table's file, read into DuckDB with a type for each column."""
