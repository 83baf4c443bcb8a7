"""Stage 5: turn results into tables, files and pages."""
