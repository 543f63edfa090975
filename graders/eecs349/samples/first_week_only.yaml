about: Decides by week 1 alone, which favours model 1.
edits:
  answers.yaml:
    - old: "q3_better_model: model 2"
      new: "q3_better_model: model 1"
marks: {3/verdict: 0}
