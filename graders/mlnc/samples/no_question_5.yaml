about: Leaves question 5 out.
edits:
  coursework.py:
    - old: "def control("
      new: "def unfinished_control("
    - old: "def learning_curves("
      new: "def unfinished_curves("
    - old: "def plot_learning("
      new: "def unfinished_plot("
marks: {5: 0}
