about: Right, with lists, random ties, shuffled folds, percentages and work done at import.
