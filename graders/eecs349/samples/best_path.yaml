about: Takes the likeliest single path instead of the sum, and still chooses model 2.
edits:
  answers.yaml:
    - old: "model_1: {week_1: 0.0020226024, week_2: 0.0012446784}"
      new: "model_1: {week_1: 6.0e-05, week_2: 3.0e-05}"
    - old: "model_2: {week_1: 0.0019773016, week_2: 0.0025532224}"
      new: "model_2: {week_1: 1.63296e-04, week_2: 2.09952e-04}"
    - old: "{model_1: 2.5174895e-06, model_2: 5.0484907e-06}"
      new: "{model_1: 1.8e-09, model_2: 3.43e-08}"
    - old: "the forward algorithm"
      new: "Viterbi"
marks: {3/likelihoods: 0, 3/algorithm: 0}
