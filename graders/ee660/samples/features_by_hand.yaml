about: Edits the feature count between runs, so the code does only the last case.
edits:
  wifi.py:
    - {old: "max_features=n_features", new: "max_features=7"}
marks: {2/b-settings: 2.5}
