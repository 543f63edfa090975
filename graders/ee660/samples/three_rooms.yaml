about: Draws rooms with an upper limit that is left out.
edits:
  wifi.py:
    - {old: "np.random.choice(ROOMS, len(X))", new: "np.random.randint(1, 4, len(X))"}
marks: {2/a-random: 0}
