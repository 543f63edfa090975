about: Answers the bonus after ten iterations, when the two policies are still the same.
edits:
  answers.yaml:
    - old: "q1_4_differ: yes"
      new: "q1_4_differ: no"
    - old: "q1_4_states: [s13]"
      new: "q1_4_states: []"
marks: {1.4: 0}
