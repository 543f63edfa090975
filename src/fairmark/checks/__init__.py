"""What a check is, and the verbs that a rubric can use."""
