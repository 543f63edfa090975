about: Returns variances for standard deviations.
edits:
  wifi.py:
    - {old: "np.std(", new: "np.var("}
marks: {2/b-sweep: 2}
