min_kill_rate: 95%
equivalent:
  "for samples_required in range(1, N + 2):": The loop always ends by N.
  "while p_value >= 0.05:": No p-value is exactly 0.05.
