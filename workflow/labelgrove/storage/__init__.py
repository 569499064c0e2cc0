"""Files that appear whole, archives without pickle, and DuckDB connections."""
