"""The key that midterm_2_a is graded against."""

from rlcourse.exams.questions import Part

midterm_2_a_1a = Part(**{'kind': 'number',
 'prompt': 'What are V^π(A) and V^π(B)?',
 'points': 4,
 'key': [2.0, 10.0],
 'why': 'Write the Bellman equation of each state.\n'
        'V(A) = 1 + 0.5 × V(A)\n'
        'V(B) = 0.5 × (8 + 0.5 × V(A)) + 0.5 × (6 + 0.5 × V(B))\n'
        'Solving the two together gives V(A) = 2 and V(B) = 10.',
 'wrong': [('you stopped at the first reward', [1.0, 7.0]),
           ('you discounted the first reward too', [1.0, 5.0])],
 'options': (),
 'rubric': (),
 'reread': ()})

midterm_2_a_1b = Part(**{'kind': 'number',
 'prompt': 'What are Q^π(A, fast) and Q^π(B, slow)?',
 'points': 3,
 'key': [3.0, 4.0],
 'why': 'Take the action once, then follow π.\n'
        'Q(A, slow) = 1 + 0.5 × 2 = 2\n'
        'Q(A, fast) = 0.5 × (−4 + 0.5 × 2) + 0.5 × (4 + 0.5 × 10) = 3\n'
        'Q(B, slow) = 3 + 0.5 × 2 = 4\n'
        'Q(B, fast) = 0.5 × (8 + 0.5 × 2) + 0.5 × (6 + 0.5 × 10) = 10',
 'wrong': [('you left out the discount', [6.0, 5.0])],
 'options': (),
 'rubric': (),
 'reread': ()})

midterm_2_a_1c = Part(**{'kind': 'choice',
 'prompt': 'Which actions does the improved policy take in A and in B?',
 'points': 2,
 'key': [['fast'], ['fast']],
 'why': 'In each state, take the larger of Q^π(s, slow) and Q^π(s, fast): (2, '
        '3) in A, and (4, 10) in B.',
 'wrong': [('you were greedy for the next reward, not for Q',
            [['slow'], ['fast']])],
 'options': ('slow', 'fast'),
 'rubric': (),
 'reread': ()})

midterm_2_a_1d = Part(**{'kind': 'number',
 'prompt': 'Another MDP has 3 states and 2 actions. Counting its deterministic '
           'policies bounds the rounds of policy iteration. How many such '
           'policies are there?',
 'points': 1,
 'key': [8.0],
 'why': 'Each state chooses separately, so there are 2^3. Each round is a '
        'strict improvement, so none comes twice.',
 'wrong': [('you swapped the base and the power', [9.0]),
           ('you counted the pairs of state and action', [6.0])],
 'options': (),
 'rubric': (),
 'reread': ()})

midterm_2_a_2a = Part(**{'kind': 'number',
 'prompt': 'V_0 = 0, every α_k is 0.5, and the first two returns are (10, 8). '
           'What is V_2?',
 'points': 2,
 'key': [6.5],
 'why': 'V_1 = 0 + 0.5 × (10 − 0) = 5\nV_2 = 5 + 0.5 × (8 − 5) = 6.5',
 'wrong': [('you took the plain average', [9.0]),
           ('you stopped after one update', [5.0])],
 'options': (),
 'rubric': (),
 'reread': ()})
