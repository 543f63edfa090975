about: Takes the lower tail for the p-value.
edits:
  COMP2611_DT.py:
  - old: stats.chi2.sf(
    new: stats.chi2.cdf(
marks: {4d: 0}
diagnosis: This is the lower tail. The p-value is 1 - cdf, which is stats.chi2.sf.
