Q2_query: They disagree.
Q2_name: “Selective Sampling”
q2_error_falls: [exponential, polynomial]
q3_likelihoods:
	Model 2:
		week 1: 0,00198
		week 2: 0,00255
	Model 1: [2.02 x 10^-3, 0.124%]
q3_both_weeks:
  - 0.5 * 2.517e-6
  - 2,52e-6
q3_better_model:2
q3_algorithm = Forward-backward procedure
