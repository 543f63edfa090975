about: Plots four curves with no legend or axis labels.
edits:
  wifi.py:
    - old: 'axes.errorbar(values, train_mean, train_std, label="training")'
      new: "axes.plot(values, train_mean, values, train_std)"
    - old: 'axes.errorbar(values, test_mean, test_std, label="test")'
      new: "axes.plot(values, test_mean, values, test_std)"
    - {old: 'axes.set(xlabel=name, ylabel="error: mean and standard deviation")', new: "pass"}
    - {old: "axes.legend()", new: "pass"}
marks: {2/b-plot-labels: 0}
