about: Cuts traces off at 75 steps.
edits:
  coursework.py:
    - old: "while not world.absorbing[state]:"
      new: "while not world.absorbing[state] and len(trace) < 75:"
marks: {4/a-episodes: 0}
