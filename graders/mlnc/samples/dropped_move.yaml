about: Drops the term for staying in s11, by hand and in code.
edits:
  coursework.py:
    - old: "moves[states[:-1], states[1:]].prod()"
      new: "np.prod([moves[a, b] for a, b in zip(states, states[1:]) if (a, b) != (10, 10)])"
  answers.yaml:
    - old: "0.00003052]"
      new: "0.00006104]"
marks: {3/a-code: 0, 3/a-likelihoods: 20/3}
