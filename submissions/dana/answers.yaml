q1_1_actions: {up: -0.1, right: -0.046, down: 0.336, left: -0.046}
q1_1_u3: -0.05 + 0.336
q1_2_actions: {up: -0.2, right: -0.145, down: 0.24, left: -0.145}
q1_2_u3: 0,14
q1_3_states: s12

q1_4_differ: no
q1_4_states: []
q1_4_action_004:
q1_4_action_005:

q2_2_depth: 3
q2_2_accuracy: 92%
