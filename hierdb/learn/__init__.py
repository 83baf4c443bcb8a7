"""Stage 3: learn the few things that need iteration, and store them in tables."""
