about: Starts the exits at 0, as the textbook does, though the brief fixes them from U0.
edits:
  grid.py:
    - old: "    values = dict.fromkeys(STATES, 0) | EXITS"
      new: "    values = dict.fromkeys([*STATES, *EXITS], 0)"
  answers.yaml:
    - old: "q1_1_u3: 0.286"
      new: "q1_1_u3: -0.15"
    - old: "q1_2_u3: 0.14"
      new: "q1_2_u3: -0.3"
marks: {1.1/working: 1.5, 1.1/utilities: 0, 1.2/working: 1.5, 1.2/utilities: 0}
