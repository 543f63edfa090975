about: Hands in a classmate's answers, which are right for the classmate's ID.
student_id: "876543286"
marks: {1: 0, 2/values: 0, 4/b-estimates: 0}
