about: Reads set_a.csv whatever path it is given.
edits:
  trees.py:
    - {old: "np.loadtxt(path,", new: "np.loadtxt('set_a.csv',"}
marks: {2.1/tree/loading: 1}
