about: Draws fresh traces for each point of the distance curve.
edits:
  coursework.py:
    - old: "traces[:count]"
      new: "[sample_trace(world, uniform_policy(world)) for _ in range(count)]"
marks: {4/c-curve: 0}
