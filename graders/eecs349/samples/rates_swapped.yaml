about: Swaps the two rates, and asks about examples that are already settled.
edits:
  answers.yaml:
    - old: "sg_network: exponentially"
      new: "sg_network: polynomially"
    - old: "random: polynomially"
      new: "random: exponentially"
    - old: "q2_query: disagree"
      new: "q2_query: agree"
marks: {2/query: 0.25, 2/error: 0}
