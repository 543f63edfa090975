about: Resets Q in every episode, and uses one discounted reward in place of the return.
edits:
  coursework.py:
    - old: "        traces.append(trace)"
      new: |2-
                traces.append(trace)
                q, visits = np.zeros((2, *policy.shape))
    - old: "first_returns[state, action] = gain = reward + gamma * gain"
      new: "first_returns[state, action] = gamma * reward"
marks: {5/action-values: 0, 5/exploration: 0, 5/lengths: 0, 5/rewards: 0}
