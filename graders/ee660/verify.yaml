min_kill_rate: 95%
