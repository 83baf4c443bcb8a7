"""The Python API. The CLI, the server and the other shells only call this."""
