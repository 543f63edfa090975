"""An autograder for AI and machine-learning coursework."""

__version__ = "0.1.0"
