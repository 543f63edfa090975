# Short answers. Give numbers to at least three decimal places.

# 1.1 (R = -0.05): each action's expected next utility in s13 under U2, and then U3(s13).
# BEGIN SOLUTION
q1_1_actions: {up: -0.1, right: -0.0455, down: 0.336, left: -0.0455}
q1_1_u3: 0.286
# STARTER: q1_1_actions: {up: , right: , down: , left: }
# STARTER: q1_1_u3:
# END SOLUTION

# 1.2 (R = -0.1): the same.
# BEGIN SOLUTION
q1_2_actions: {up: -0.2, right: -0.145, down: 0.24, left: -0.145}
q1_2_u3: 0.14
# STARTER: q1_2_actions: {up: , right: , down: , left: }
# STARTER: q1_2_u3:
# END SOLUTION

# 1.3: the states where the two policies differ at iteration 10, as a list. Write [] for none.
# BEGIN SOLUTION
q1_3_states: [s12]
# STARTER: q1_3_states:
# END SOLUTION

# 1.4 (bonus): do the optimal policies for -0.04 and -0.05 differ (yes or no)? In which states?
# If they do, which action does each take in the first of those states?
# BEGIN SOLUTION
q1_4_differ: yes
q1_4_states: [s13]
q1_4_action_004: left
q1_4_action_005: down
# STARTER: q1_4_differ:
# STARTER: q1_4_states:
# STARTER: q1_4_action_004:
# STARTER: q1_4_action_005:
# END SOLUTION

# 2.2: the maximum depth with the best validation accuracy, and the accuracy on all of set A of
# the tree of that depth that is learned from all of set A.
# BEGIN SOLUTION
q2_2_depth: 3
q2_2_accuracy: 0.92
# STARTER: q2_2_depth:
# STARTER: q2_2_accuracy:
# END SOLUTION
