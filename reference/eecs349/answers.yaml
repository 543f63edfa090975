# Short answers. Give numbers to at least three significant figures, as in 1.23e-4.

# 2(b): ask for the label of an example on which the most specific and the most general
# hypotheses of the version space ... (agree or disagree). What is this way of sampling called?
# BEGIN SOLUTION
q2_query: disagree
q2_name: selective sampling
# STARTER: q2_query:
# STARTER: q2_name:
# END SOLUTION

# 2(c): how the error falls with the number of samples.
# For each, choose from: exponentially, polynomially, logarithmically, not at all.
# BEGIN SOLUTION
q2_error_falls:
  sg_network: exponentially
  random: polynomially
# STARTER: q2_error_falls:
# STARTER:   sg_network:
# STARTER:   random:
# END SOLUTION

# 3(a): the likelihood of each week under each model.
# BEGIN SOLUTION
q3_likelihoods:
  model_1: {week_1: 0.0020226024, week_2: 0.0012446784}
  model_2: {week_1: 0.0019773016, week_2: 0.0025532224}
# STARTER: q3_likelihoods:
# STARTER:   model_1: {week_1: , week_2: }
# STARTER:   model_2: {week_1: , week_2: }
# END SOLUTION

# The likelihood of both weeks together.
# BEGIN SOLUTION
q3_both_weeks: {model_1: 2.5174895e-06, model_2: 5.0484907e-06}
# STARTER: q3_both_weeks: {model_1: , model_2: }
# END SOLUTION

# The model that better explains both weeks (model 1 or model 2), and the algorithm's name.
# BEGIN SOLUTION
q3_better_model: model 2
q3_algorithm: the forward algorithm
# STARTER: q3_better_model:
# STARTER: q3_algorithm:
# END SOLUTION
