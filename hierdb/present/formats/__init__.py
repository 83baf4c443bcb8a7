"""The output formats. Each writes pages of rows to a target."""
