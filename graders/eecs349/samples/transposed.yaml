about: Reads the transition table the wrong way round, and still chooses model 2.
edits:
  answers.yaml:
    - old: "model_1: {week_1: 0.0020226024, week_2: 0.0012446784}"
      new: "model_1: {week_1: 0.0015336, week_2: 0.0017337}"
    - old: "model_2: {week_1: 0.0019773016, week_2: 0.0025532224}"
      new: "model_2: {week_1: 0.0018849, week_2: 0.0038758}"
    - old: "{model_1: 2.5174895e-06, model_2: 5.0484907e-06}"
      new: "{model_1: 2.659e-06, model_2: 7.305e-06}"
marks: {3/likelihoods: 0}
