"""The `redraft` command: argument parsing and printing."""
