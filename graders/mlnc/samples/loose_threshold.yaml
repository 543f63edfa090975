about: Stops policy evaluation when the change falls below 0.01.
edits:
  coursework.py:
    - old: "change > 1e-9"
      new: "change > 0.01"
marks: {2/precision: 0}
