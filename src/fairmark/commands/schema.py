"""Print the rubric's JSON Schema, which gives editors completion and hover help."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> int:
    from fairmark.rubric.schema import schema_text

    print(schema_text(), end="")
    return 0
