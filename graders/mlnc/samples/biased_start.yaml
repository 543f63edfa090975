about: Picks the start by rounding, which gives the chances 1/6, 1/3, 1/3, 1/6.
edits:
  coursework.py:
    - old: "random.choice(world.starts)"
      new: "round(10 + 3 * random.random())"
marks: {4/a-starts: 0}
