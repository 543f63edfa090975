about: Leaves the depth out of the best setting.
edits:
  answers.yaml:
    - {old: ", depth:", new: "} #"}
marks: {2/b-v-best: 1}
