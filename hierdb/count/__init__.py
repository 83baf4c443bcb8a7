"""Stage 2: count rows into tables, and derive the totals."""
