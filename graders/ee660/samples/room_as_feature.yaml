about: Leaves the room among the features.
edits:
  wifi.py:
    - {old: "return table[:, :-1],", new: "return table,"}
marks: {2/loading: 0}
diagnosis: X still holds the room, which is what you are to predict.
