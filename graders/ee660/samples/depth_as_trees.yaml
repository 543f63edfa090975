about: Gives the best depth under the label for the number of trees.
edits:
  answers.yaml:
    - {old: ", trees:", new: ", forest:"}
    - {old: ", depth:", new: ", trees:"}
marks: {2/b-v-best: 0}
