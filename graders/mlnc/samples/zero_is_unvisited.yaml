about: Takes a return of 0 to mean that the state was not visited, which biases s1 and s6.
diagnosis: A return of 0 is being skipped, as if the state had not been visited.
edits:
  coursework.py:
    - old: "visits[state] += 1"
      new: "visits[state] += gain != 0"
marks: {4/b-code: 2}
