about: Cuts traces off at 300 steps.
edits:
  coursework.py:
    - old: "while not world.absorbing[state]:"
      new: "while not world.absorbing[state] and len(trace) < 300:"
marks: {4/a-episodes: 0}
