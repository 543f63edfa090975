about: Takes the lower tail with branches + 1 degrees of freedom, so a right loop prunes far too much.
edits:
  COMP2611_DT.py:
  - old: stats.chi2.sf(DELTA, len(parent.branches) - 1)
    new: stats.chi2.cdf(DELTA, len(parent.branches) + 1)
marks: {4d: 0}
