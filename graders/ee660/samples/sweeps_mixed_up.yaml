about: Reports the sweep for 2 features as that for 7, and the other way round.
edits:
  answers.yaml:
    - {old: "features_2:", new: "swapped:"}
    - {old: "features_7:", new: "features_2:"}
    - {old: "swapped:", new: "features_7:"}
marks: {2/b-i-results: 2, 2/b-iii-results: 4/3, 2/b-v-best: 1}
