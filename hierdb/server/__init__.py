"""The HTTP server and its web page: a thin, read-only shell around the Python API."""
