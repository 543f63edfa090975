"""Testing the rubric: right work, wrong work, cheats, mutants, luck, time and leaks."""
