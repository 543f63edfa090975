"""One module for each command: a docstring, `add_arguments(parser)` and `run(arguments)`.

`--help` imports them all, so each imports the engine inside `run`.
"""
