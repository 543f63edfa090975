"""The names used in question 1. Import this file; don't submit it."""

STATES = ["s11", "s12", "s13", "s14", "s21", "s23", "s31", "s32", "s33"]
EXITS = {"s24": -1.0, "s34": 1.0}
ACTIONS = ["up", "right", "down", "left"]
