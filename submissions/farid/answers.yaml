q2_query: disagree
q2_name: uncertainty sampling
q2_error_falls:
  sg_network: exponentially
  random: polynomially

q3_likelihoods:
  model_1: {week_1: 0.00202, week_2: 0.00124}
  model_2: {week_1: 0.00198, week_2: 0.00255}
q3_both_weeks: {model_1: 2.91e-6, model_2: 4.75e-6}
q3_better_model: Model 2
q3_algorithm: forward algorithm
