"""Grading with a memory: many submissions, on many processes, each saved as it finishes."""
