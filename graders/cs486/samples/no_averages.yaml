about: Keeps each fold's accuracy instead of their mean.
edits:
  trees.py:
    - old: "np.mean(on_kept)"
      new: "on_kept"
    - old: "np.mean(on_held)"
      new: "on_held"
marks: {2.2/plot/training: 0, 2.2/plot/validation: 0}
