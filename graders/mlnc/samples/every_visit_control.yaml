about: Learns Q from every visit.
edits:
  coursework.py:
    - old: |2-
                    first_returns[state, action] = gain = reward + gamma * gain
                for pair, gain in first_returns.items():
      new: "            pair, gain = (state, action), reward + gamma * gain"
marks: {5/action-values: 0}
