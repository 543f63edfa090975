about: Reads the header as a row, which adds a fifth room.
edits:
  wifi.py:
    - {old: ", skiprows=1", new: ""}
marks: {2/loading: 0}
diagnosis: The first line only numbers the columns. Skip it.
