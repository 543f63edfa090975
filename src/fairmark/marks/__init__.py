"""From what the checks saw to what it is worth. Nothing here runs student code."""
