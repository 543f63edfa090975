about: Gives only the first of several tied actions.
edits:
  grid.py:
    - old: "{action for action in ACTIONS if top - expected[action] < 1e-9}"
      new: "{max(expected, key=expected.get)}"
marks: {1.1/policies: 3.5, 1.2/policies: 3.5}
