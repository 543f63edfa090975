"""The rubric: its one definition, and reading it from YAML."""
