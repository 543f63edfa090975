about: Indexes the arrays as [prior, successor]. The uniform policy hides it.
diagnosis: The successor and the prior state are swapped. The arrays are indexed [successor, prior, action].
edits:
  coursework.py:
    - old: '"sa,tsa,tsa->s", policy, world.transitions, returns'
      new: '"sa,tsa,tsa->s", policy, swapped, returns'
    - old: "    while change > 1e-9:"
      new: |2-
            swapped, inner = world.transitions.copy(), np.ix_(~world.absorbing, ~world.absorbing)
            swapped[inner] = swapped[inner].swapaxes(0, 1)
            while change > 1e-9:
marks: {2/method: 7/3, 2/precision: 0}
