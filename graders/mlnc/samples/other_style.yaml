about: >-
  A second right solution, for another ID. It solves the Bellman equations directly, counts the start
  in likelihoods, draws with NumPy's generator, gives NaN for unvisited states, measures the mean
  absolute error, breaks ties towards N, discounts episode rewards, counts states in a trace's length,
  and plots bars with the sample deviation. Its answers have a stochastic policy, zero-padded names and
  trailing commas.
