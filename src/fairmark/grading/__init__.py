"""Running the checks of one assignment on one submission."""
