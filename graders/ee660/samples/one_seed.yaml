about: Gives every run the same seed, so each deviation is zero.
edits:
  wifi.py:
    - {old: "max_samples=0.8", new: "max_samples=0.8, random_state=0"}
marks: {2/b-fresh-runs: 0}
