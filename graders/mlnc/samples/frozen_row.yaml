about: Reads the policy's row once, for the start state, and uses it for the whole episode.
edits:
  coursework.py:
    - old: "    while not world.absorbing[state]:"
      new: |2-
            row = policy[state]
            while not world.absorbing[state]:
    - old: "policy[state].tolist()"
      new: "row.tolist()"
marks: {4/a-actions: 0}
