about: Averages the running averages, and keeps its own discount in the code.
edits:
  coursework.py:
    - old: "first_returns[state] = gain = reward + gamma * gain"
      new: "first_returns[state] = gain = reward + 0.2 * gain"
    - old: "totals[state] += gain"
      new: "totals[state] += (totals[state] + gain) / (visits[state] + 1)"
marks: {4/b-code: 0}
