about: Joins the two weeks into one sequence.
edits:
  answers.yaml:
    - old: "{model_1: 2.5174895e-06, model_2: 5.0484907e-06}"
      new: "{model_1: 2.91085e-06, model_2: 4.75343e-06}"
marks: {3/likelihoods: 0.5}
