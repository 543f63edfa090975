about: Returns a list index, or the size less one, in 3c.
edits:
  COMP2611_DT.py:
  - old: return tree, samples_required
    new: return tree, samples_required - 1
marks: {3c/size: 0, 3c/ends: 0}
diagnosis: Your size is one too few. The tree at index i of a list comes from i + 1 examples.
