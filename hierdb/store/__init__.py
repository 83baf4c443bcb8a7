"""The model file: connecting, its format, its SQL, and writes that lose nothing."""
