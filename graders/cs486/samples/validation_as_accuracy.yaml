about: Reports the validation accuracy as the accuracy on all of A.
edits:
  answers.yaml:
    - old: "q2_2_accuracy: 0.92"
      new: "q2_2_accuracy: 88%"
marks: {2.2/accuracy: 0}
