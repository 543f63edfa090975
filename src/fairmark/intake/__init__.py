"""From a path to submissions, and from their files to the names that a rubric asks for."""
