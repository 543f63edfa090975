about: Forgets to divide by the total weight, and loses beta's half.
edits:
  answers.yaml:
    - {old: "v_i y_i / sum_i v_i", new: "v_i y_i"}
    - {old: "] / sum_i w_im", new: "]"}
    - {old: "err) / 2", new: "err)"}
marks: {1/b-formula: 0, 3/c-err: 0, 3/c-beta: 0}
