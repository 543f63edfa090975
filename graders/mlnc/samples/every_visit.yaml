about: Averages the returns of every visit to a state, not only the first.
diagnosis: These are every-visit estimates. Use only each state's first visit in a trace.
edits:
  coursework.py:
    - old: |2-
                    first_returns[state] = gain = reward + gamma * gain
                for state, gain in first_returns.items():
      new: |2-
                    gain = reward + gamma * gain
  answers.yaml:
    - old: |2-
          s1: 0.0000
          s4: -10.0000
          s5: -1.2706
          s6: -1.3524
          s7: -5.2229
          s8: -1.3877
      new: |2-
          s1: 0.0000
          s4: -10.0000
          s5: -1.2672
          s6: -1.4203
          s7: -5.7560
          s8: -1.7793
marks: {4/b-code: 0, 4/b-estimates: 0}
