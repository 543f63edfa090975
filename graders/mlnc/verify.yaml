min_kill_rate: 95%
equivalent:
  "values, change = np.ones(world.n_states), np.inf": The iteration converges from any start.
  "while change >= 1e-9:": It is a tolerance.
