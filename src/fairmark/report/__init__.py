"""Static pages: one for the class, one for each student, and one for each similar pair."""
