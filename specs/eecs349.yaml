title: Boosting, active learning, HMMs and genetic algorithms
submit: [answers.yaml, report.*]
total: 15
checks:
  1/effect:
    points: 1
    manual: What do the flips do to AdaBoost?
    guide: Accept any effect that is argued.
    items:
      Earlier learners go stale, but keep their votes: 0.5
      Flipped examples gain weight, so later rounds fit noise: 0.5
  1/modification:
    points: 1
    manual: Is there a modification for a fixed T?
    guide: After each round, move every earlier error e to e(1 - q) + (1 - e)q, and vote anew.
    items:
      In words: 0.5
      In notation: 0.5
  1/example:
    points: 1
    manual: Why does the modification do better?
    items:
      The reason: 0.5
      A worked example whose numbers bear it out: 0.5

  2/definition:
    points: 1
    manual: What is active learning, and why use it?
    items:
      The learner chooses which examples are labelled: 0.5
      A motive, such as labels that cost far more than examples: 0.5
  2/query:
    points: 0.5
    answer:
      q2_query:
        kind: choice
        options: {agree: [they agree], disagree: [they disagree, differ]}
      q2_name:
        kind: name
        any_of: [selective sampling, selective, CAL, disagreement-based sampling, disagreement]
        ignore: [method, strategy, active learning]
        mistakes:
          That learner does not choose its examples.: [random sampling, passive learning]
  2/error:
    points: 0.5
    answer:
      q2_error_falls:
        kind: choice
        options:
          exponentially: [exponential]
          polynomially: [polynomial]
          logarithmically: [logarithmic]
          not at all: []
        credit: all

  3/likelihoods:
    points: 1
    answer:
      q3_likelihoods:
        kind: number
        mistakes:
          That is the likeliest single path. Add up all the paths.:
            [[6.0e-5, 3.0e-5], [1.63296e-4, 2.09952e-4]]
          Each row of the table is the state that is left, not the one that is entered.:
            [[0.0015336, 0.0017337], [0.0018849, 0.0038758]]
      q3_both_weeks:
        kind: number
        # The likelihoods, or the same with the prior of one half.
        any_of:
          - {model_1: 2.5174895e-6, model_2: 5.0484907e-6}
          - {model_1: 1.2587448e-6, model_2: 2.5242454e-6}
        mistakes:
          The weeks are independent, so the second starts afresh.: [2.91085e-6, 4.75343e-6]
  3/verdict:
    points: 0.5
    answer:
      q3_better_model:
        kind: choice
        options: {model 1: [first, HMM 1, M1], model 2: [second, HMM 2, M2]}
  3/algorithm:
    points: 0.5
    answer:
      q3_algorithm:
        kind: name
        any_of: [forward, backward, forward-backward, alpha]
        ignore: [algorithm, procedure, pass, recursion, method]
        mistakes:
          That finds the likeliest single path.: Viterbi
          That learns a model's parameters.: [Baum-Welch, EM, expectation maximization]
  3/working:
    points: 1
    manual: Are the reasoning and the working shown?
    guide: Wrong numbers have already lost their marks.
    items:
      With equal priors, the product of the two likelihoods decides: 0.5
      The recursion is shown: 0.5

  4/duration:
    points: 1
    manual: Are there two ways to model a state's duration?
    guide: A self-loop, a chain of tied states, or an explicit distribution (semi-Markov).
    items:
      One way: 0.5
      A second way: 0.5
  4/networks:
    points: 1
    manual: How do HMMs compare with deep networks for speech?
    items:
      A real strength or weakness of HMMs: 0.5
      One of deep networks: 0.5

  # reference/eecs349/report.md and genetic.py are the model answer. Any coherent design is right.
  5/genotype:
    points: 0.5
    manual: What is the genotype?
    guide: A definite encoding, with its length and alphabet, that covers all seven features.
  5/mapping:
    points: 0.5
    manual: How does a genotype become a tree?
    guide: Every genotype becomes one valid tree, in which every path ends in an answer.
  5/space:
    points: 0.5
    manual: Which hypotheses can it express?
    guide: Which functions the encoding can express, given its limit on depth.
  5/id3:
    points: 0.5
    manual: How does that compare with ID3?
    guide: ID3 can express every Boolean function, but searches greedily.
  5/fitness:
    points: 0.5
    manual: What is the fitness function?
    guide: A computable score that rises with accuracy on labelled examples.
  5/mutation:
    points: 0.5
    manual: How does mutation work?
    guide: A random change, with its rate, that leaves a valid genotype.
  5/crossover:
    points: 0.5
    manual: How does crossover work?
    guide: How two parents give a valid child.
  5/selection:
    points: 0.5
    manual: How are parents selected?
    guide: Fitter individuals are likelier to breed, as by tournament, rank or roulette.
  5/lifespan:
    points: 0.5
    manual: How long does an individual live?
    guide: When individuals are replaced, and whether the best survive.
  5/termination:
    points: 0.5
    manual: When does the search stop?
    guide: A rule that always stops, such as a limit on generations beside a target fitness.
