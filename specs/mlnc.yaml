title: "MLNC coursework 1: learning in a grid world"
submit: [coursework.py, answers.yaml, report.*]
requires: [numpy, matplotlib]
total: 100
limits: {time: 20s, memory: 500MB}
handout: {withhold: [5/action-values, 5/exploration]}
false_failure_rate: 0.001
parameters:
  p: 0.5 + 0.05 * int(id[-2])
  gamma: 0.2 + 0.05 * int(id[-1])
data:
  policy: {file: practice_policy.csv, hidden: policy.csv}
  traces: {file: practice_traces.txt, hidden: traces.txt}
  biased: {file: practice_policy.csv}  # random code has no answers to memorise
checks:
  1:
    points: 1
    answer:
      id: {kind: number, computed: int(id), within: 0}
      p: {kind: number, computed: p, within: 0.001}
      gamma: {kind: number, computed: gamma, within: 0.001}

  2/values:
    points: 7
    answer:
      values:
        kind: number
        within: 0.01
        computed: |
          world = GridWorld(p)
          values = evaluate_policy(world, uniform_policy(world), gamma)
          {f"s{state + 1}": values[state] for state in range(14) if not world.absorbing[state]}
    hint: Use your own gamma.
  2/method:  # feedback shows these values, so the uniform policy gets a gamma that no student has
    points: 7
    same_as_reference:
      - from gridworld import GridWorld; evaluate_policy(GridWorld(0.6), np.full((14, 4), 0.25), 0.1)
      - from gridworld import GridWorld; evaluate_policy(GridWorld(0.9), policy.X, 0.3)
      - from gridworld import GridWorld; evaluate_policy(GridWorld(0.65), policy.X[::-1], 0.65)
    within: 0.02
    hint: The arrays are indexed [successor, prior, action]. The uniform policy hides a mix-up of the first two.
  2/precision:
    points: 1
    same_as_reference: from gridworld import GridWorld; evaluate_policy(GridWorld(0.75), policy.X, 0.9)
    within: 0.001
    hint: Iterate until the values are within 0.001 of where they are going.

  3/a-code:
    points: 5
    pytest: test_coursework.py::test_likelihood
    hint: For each move, staying put included, add up the chances over the four actions.
  3/a-likelihoods:
    points: 10
    answer:
      likelihoods:
        kind: number
        within: 2%
        any_of:  # without and with the chance of the start
          - [2^-8, 2^-10, 2^-15]
          - [2^-10, 2^-12, 2^-17]
    hint: Each move counts, including one that stays put.
  3/b-policy:
    points: 10
    visibility: hidden
    satisfies:
      own:
        table: {answer: policy, kind: table}
      that:
        Each visited state has an action, or four probabilities that add up to 1: |
          from gridworld import read_policy
          rows = read_policy(table)[[0, 3, 4, 5, 7, 8, 9, 10, 11, 13]]
          (rows >= 0).all() and np.allclose(rows.sum(axis=1), 1, atol=0.021)
        The three sequences are more likely than under the uniform policy: |
          from gridworld import read_policy
          rows = read_policy(table)
          rows /= rows.sum(axis=1, keepdims=True).clip(min=0.5)
          paths = [[13, 9, 7, 3, 2], [10, 8, 4, 5, 5, 1], [11, 10, 10, 8, 4, 8, 4, 0, 1]]
          math.prod(likelihood(GridWorld(p), rows, path) for path in paths) > 1.000001 * 2**-33
    hint: Work out the three likelihoods under your policy. One impossible move makes their product 0.

  4/a-traces:
    points: 6
    pytest: test_coursework.py::test_stated_traces
  4/a-episodes:
    points: 3
    pytest: test_coursework.py::test_sampled_traces_are_legal
  4/a-starts:
    points: 2
    distribution:
      setup: |
        from gridworld import GridWorld
        world, northwards = GridWorld(0.9), np.tile([0.7, 0.1, 0.1, 0.1], (14, 1))
      draw: sample_trace(world, northwards)[0][0]
      times: 1500
      chances: {10: 1/4, 11: 1/4, 12: 1/4, 13: 1/4}
    hint: States 10 to 13 are equally likely starts. Rounding a uniform number halves the outer two.
  4/a-actions:
    points: 3
    pytest: test_coursework.py::test_actions_follow_the_policy
    random: true
    hint: At each step, draw the action from the row of the state that you are in now.
  4/a-moves:
    points: 2
    pytest: test_coursework.py::test_moves_follow_the_world
    random: true
    hint: Draw the successor from world.transitions[:, state, action].
  4/b-code:
    points: 6
    pytest: test_coursework.py::test_first_visit_values
    hint: Count only a state's first visit in each trace. A return of 0 counts like any other.
  4/b-estimates:
    points: 6
    answer:
      estimates:
        kind: number
        within: 0.0051
        credit: all  # far from the goal, every method gives nearly the same numbers
        using:
          lines: {answer: traces, kind: lines}
        computed: |
          from gridworld import read_traces
          own = read_traces(lines)
          visited = {state for trace in own for state, _, _ in trace}
          assert len(visited) >= 5, "too little is left to estimate"
          estimates = first_visit_values(GridWorld(p), own, gamma)
          {f"s{state + 1}": estimates[state] for state in sorted(visited)}
    hint: Use the ten traces that you stated, first visits only, and your own gamma.
  4/c-distance:
    points: 2
    pytest: test_coursework.py::test_distance
  4/c-curve:
    points: 2
    follows:
      own:
        distances: |
          from gridworld import GridWorld, read_traces
          world, own, values = GridWorld(0.7), read_traces(traces.text), -np.arange(14.0)
          values[1:3] = 0
          found = [distance(first_visit_values(world, own[:n], 0.6), values) for n in range(1, 7)]
          assert np.ptp(found) > 0, "the distances must be numbers that change with the traces"
          found
      run: |
        from gridworld import GridWorld, read_traces
        values = -np.arange(14.0)
        values[1:3] = 0
        distance_curve(GridWorld(0.7), read_traces(traces.text), 0.6, values)
      expected: distances
    within: 1e-6
    with_reference: [first_visit_values, distance]
    hint: Grow one set of traces. The k-th distance is that of the first k traces that were passed in.
  4/c-plot:
    points: 2
    plot:
      run: plot_distances([2.4, 1.7, 1.9, 0.8, 0.5])
      curves:
        distance: {x: [1, 2, 3, 4, 5], y: [2.4, 1.7, 1.9, 0.8, 0.5]}
      labels: [x, y]
  4/c-discussion:
    points: 5
    manual: Does the report justify its distance, and explain how it changes from 1 to 10 traces?
    items:
      Plots its own distances for 1 to 10 traces: 1
      Names the distance correctly, and says why it suits: 2
      Explains the fall, and why it is not steady: 2
    guide: |
      Any distance is right if errors cannot cancel. Check the name: a Euclidean distance is not an RMSE,
      and a mean absolute error is not an MSE. The distance falls roughly as one over the square root of
      the number of traces. It jumps when a trace first reaches s4 or s7, whose returns vary most.

  5/action-values:
    points: 4
    pytest: test_coursework.py::test_action_values
    with_reference: [sample_trace]
    hint: Keep Q from one episode to the next, and average the whole return from each pair's first visit.
  5/exploration:
    points: 3
    pytest: test_coursework.py::test_exploration
    random: true
    with_reference: [sample_trace]
    hint: Each action has probability epsilon / 4, and the best one has 1 - epsilon more.
  5/trials:
    points: 2
    pytest: test_coursework.py::test_learning_curves
  # How ties are broken shapes the first ten episodes, so they are left out.
  5/lengths:
    points: 1.5
    distribution:
      setup: &world from gridworld import GridWorld; world = GridWorld(0.6)
      draw: learning_curves(world, 0.95, 0.1, 1, 30)[1][0][10:]
      times: 30
      windows: 2
    within: 2
    with_reference: [sample_trace]
    hint: With a small epsilon, episodes should get much shorter.
  5/rewards:
    points: 1.5
    distribution:
      setup: *world
      draw: learning_curves(world, 0.95, 0.75, 1, 30)[0][0][10:]
      like:
        - learning_curves(world, 0.95, 0.75, 1, 30)[0][0][10:]
        - |
          episodes, _ = control(world, 0.95, 0.75, 30)
          [sum(step[2] * 0.95**t for t, step in enumerate(trace)) for trace in episodes[10:]]
      times: 40
      windows: 2
    within: 0.25
    with_reference: [sample_trace]
    hint: Even with a large epsilon, the reward should rise above the uniform policy's.
  5/plot:
    points: 3
    plot:
      run: |
        runs = np.array([[40.0, 22, 9, 7], [31, 35, 16, 6], [52, 12, 11, 14]])
        plot_learning({0.1: runs, 0.75: 60 - runs[:, ::-1] / 2}, "Trace length")
      curves:
        epsilon 0.1:
          y: [41, 23, 12, 9]
          spread: [[8.602, 9.416, 2.944, 3.559], [10.536, 11.533, 3.606, 4.359]]  # over n or n - 1
          label: 0.1
        epsilon 0.75:
          y: [55.5, 54, 48.5, 39.5]
          spread: [[1.780, 1.472, 4.708, 4.301], [2.179, 1.803, 5.766, 5.268]]
          label: 0.75
      labels: [x, y]
    within: 0.01
  5/discussion:
    points: 5
    manual: Does the report show both learning curves for both epsilons, and explain them?
    items:
      Shows reward and trace length, with mean and standard deviation: 2
      States the number of trials: 1
      Explains what epsilon changes: 2
    guide: |
      With epsilon 0.75 most moves are random, so the curves change little and vary little. With 0.1 the
      policy can do better in the end, but an early greedy choice may lead into a wall or a loop, which
      gives a few very long episodes and a wide band. A small gamma hides the goal from the start
      states, so some students will rightly see little learning.
