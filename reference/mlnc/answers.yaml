# Your results, for your own p and gamma. Give four significant figures.

# Question 1: your College ID, p and gamma.
# BEGIN SOLUTION
id: 876543210
p: 0.55
gamma: 0.2
# STARTER: id:
# STARTER: p:
# STARTER: gamma:
# END SOLUTION

# Question 2: the value of each state under the uniform policy.
values:
# BEGIN SOLUTION
  s1: -0.9011
  s4: -3.6945
  s5: -1.2205
  s6: -1.0408
  s7: -3.5548
  s8: -1.5007
  s9: -1.2484
  s10: -1.2640
  s11: -1.2499
  s12: -1.2500
  s13: -1.2500
  s14: -1.2508
# STARTER:   s1:
# STARTER:   s4:
# STARTER:   s5:
# STARTER:   s6:
# STARTER:   s7:
# STARTER:   s8:
# STARTER:   s9:
# STARTER:   s10:
# STARTER:   s11:
# STARTER:   s12:
# STARTER:   s13:
# STARTER:   s14:
# END SOLUTION

# Question 3a: the three sequences' likelihoods, as a list such as [0.1, 0.2, 3e-5].
# BEGIN SOLUTION
likelihoods: [0.003906, 0.0009766, 0.00003052]
# STARTER: likelihoods:
# END SOLUTION

# Question 3b: for each state, one of N, E, S and W, or their probabilities as [0.1, 0.2, 0.3, 0.4].
policy:
# BEGIN SOLUTION
  s1: E
  s4: W
  s5: E
  s6: E
  s8: N
  s9: N
  s10: N
  s11: N
  s12: W
  s14: N
# STARTER:   s1:
# STARTER:   s4:
# STARTER:   s5:
# STARTER:   s6:
# STARTER:   s8:
# STARTER:   s9:
# STARTER:   s10:
# STARTER:   s11:
# STARTER:   s12:
# STARTER:   s14:
# END SOLUTION

# Question 4a: ten traces, one a line, each indented by two spaces.
# BEGIN SOLUTION
traces: |
  S13,W,-1,S12,N,-1,S13,E,-1,S13,N,-1,S13,N,-1,S12,E,-1,S13,E,-1,S14,E,-1,S14,S,-1,S14,E,-1,S14,S,-1,S14,N,-1,S10,N,-1,S8,N,-1,S8,W,-1,S4,N,-10
  S13,W,-1,S12,E,-1,S13,W,-1,S13,N,-1,S12,S,-1,S12,S,-1,S12,S,-1,S11,E,-1,S9,E,-1,S9,E,-1,S9,E,-1,S11,N,-1,S12,N,-1,S11,W,-1,S11,S,-1,S12,E,-1,S13,N,-1,S13,N,-1,S13,N,-1,S13,N,-1,S14,W,-1,S10,W,-1,S8,E,-1,S8,E,-1,S8,E,-1,S8,W,-1,S7,N,-10
  S14,E,-1,S14,E,-1,S14,W,-1,S13,S,-1,S12,W,-1,S11,S,-1,S12,W,-1,S12,W,-1,S12,W,-1,S12,E,-1,S12,S,-1,S11,N,-1,S9,W,-1,S11,E,-1,S12,S,-1,S13,N,-1,S13,E,-1,S14,S,-1,S14,E,-1,S14,E,-1,S10,W,-1,S8,W,-1,S7,E,-1,S7,N,-10
  S12,S,-1,S12,S,-1,S12,E,-1,S12,N,-1,S11,E,-1,S12,W,-1,S11,S,-1,S11,S,-1,S11,S,-1,S12,E,-1,S12,S,-1,S11,W,-1,S11,W,-1,S11,N,-1,S11,S,-1,S11,N,-1,S9,N,-1,S5,N,-1,S6,N,-1,S7,E,-1,S8,E,-1,S8,N,-1,S7,N,-10
  S14,S,-1,S14,E,-1,S14,S,-1,S14,S,-1,S14,S,-1,S14,E,-1,S14,E,-1,S10,W,-1,S8,S,-1,S10,E,-1,S8,W,-1,S10,W,-1,S10,W,-1,S8,E,-1,S8,S,-1,S10,W,-1,S8,E,-1,S4,W,-10
  S11,S,-1,S12,E,-1,S12,S,-1,S12,N,-1,S12,S,-1,S12,S,-1,S11,N,-1,S9,W,-1,S5,W,-1,S9,N,-1,S9,S,-1,S11,N,-1,S12,W,-1,S11,S,-1,S11,W,-1,S11,N,-1,S9,E,-1,S9,N,-1,S5,W,-1,S5,S,-1,S6,E,-1,S7,E,-1,S8,N,-1,S7,N,-1,S6,W,0
  S11,E,-1,S9,N,-1,S9,N,-1,S5,W,-1,S5,E,-1,S6,N,-1,S5,S,-1,S9,S,-1,S11,W,-1,S9,S,-1,S9,N,-1,S5,E,-1,S6,W,-1,S6,S,-1,S7,N,-10
  S12,N,-1,S12,W,-1,S11,W,-1,S11,W,-1,S11,W,-1,S11,N,-1,S9,N,-1,S9,W,-1,S9,W,-1,S9,N,-1,S9,S,-1,S11,E,-1,S11,W,-1,S9,S,-1,S11,W,-1,S11,W,-1,S9,N,-1,S5,E,-1,S6,E,-1,S7,N,-10
  S11,W,-1,S11,W,-1,S9,N,-1,S5,N,-1,S1,N,0
  S12,N,-1,S12,E,-1,S13,E,-1,S14,E,-1,S10,N,-1,S8,W,-1,S7,W,-1,S6,E,0
# STARTER: traces: |
# END SOLUTION

# Question 4b: the estimates from those ten traces.
estimates:
# BEGIN SOLUTION
  s1: 0.0000
  s4: -10.0000
  s5: -1.2706
  s6: -1.3524
  s7: -5.2229
  s8: -1.3877
  s9: -1.2429
  s10: -1.2766
  s11: -1.2497
  s12: -1.2500
  s13: -1.2499
  s14: -1.2497
# STARTER:   s1:
# STARTER:   s4:
# STARTER:   s5:
# STARTER:   s6:
# STARTER:   s7:
# STARTER:   s8:
# STARTER:   s9:
# STARTER:   s10:
# STARTER:   s11:
# STARTER:   s12:
# STARTER:   s13:
# STARTER:   s14:
# END SOLUTION
