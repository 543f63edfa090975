about: Gives the theoretical accuracy, 25%, as the error.
edits:
  answers.yaml:
    - {old: "random_theory: 3/4", new: "random_theory: 25%"}
    - {old: "constant_theory: 3/4", new: "constant_theory: 25%"}
marks: {2/a-theory: 0}
