about: Forgets max_samples.
edits:
  wifi.py:
    - {old: ", max_samples=0.8", new: ""}
marks: {2/b-settings: 2.5}
