about: >-
  Reports likelihoods from before an indexing slip was mended, and tabulates the likeliest actions
  of a stochastic policy, of which N in s5 and s6 make the sequences impossible.
edits:
  answers.yaml:
    - old: "[0.003906, 0.0009766, 0.00003052]"
      new: "[0.0061, 0.00025, 0.0000038]"
    - old: |2-
          s5: E
          s6: E
      new: |2-
          s5: N
          s6: N
marks: {3/a-likelihoods: 0, 3/b-policy: 0}
