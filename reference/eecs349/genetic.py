"""The markers' model answer to question 5: python genetic.py TRAINING.csv UNSEEN.csv

Students only design this. An example is seven features and then a label, each 0 or 1.
"""

import random
import sys
from pathlib import Path

FEATURES = 7
LAYERS = 5
LENGTH = 2**LAYERS - 1
POPULATION = 200
SURVIVORS = 2
TOURNAMENT = 3
MUTATION_RATE = 2 / LENGTH
GENERATIONS = 200


def classify(genes, example):
    """Node i is genes[i - 1]. A true feature leads to child 2i + 1, and a false one to 2i."""
    node = 1
    while genes[node - 1] >= 2 and 2 * node <= len(genes):
        node = 2 * node + example[genes[node - 1] - 2]
    return genes[node - 1] % 2


def fitness(genes, examples):
    return sum(classify(genes, example) == example[-1] for example in examples) / len(examples)


def random_gene(source):
    return source.randrange(FEATURES + 2)


def mutate(genes, source):
    return [random_gene(source) if source.random() < MUTATION_RATE else gene for gene in genes]


def cross(mother, father, node):
    """The mother's tree, with the father's subtree from `node` down."""
    child, layer = list(mother), [node]
    while layer[0] <= len(child):
        for inner in layer:
            child[inner - 1] = father[inner - 1]
        layer = [2 * inner + side for inner in layer for side in (0, 1)]
    return child


def evolve(examples, source):
    population = [[random_gene(source) for _ in range(LENGTH)] for _ in range(POPULATION)]
    for _ in range(GENERATIONS):
        ranked = sorted(population, key=lambda genes: -fitness(genes, examples))
        if fitness(ranked[0], examples) == 1:
            break
        population = ranked[:SURVIVORS]
        while len(population) < POPULATION:
            # The lowest rank among a few is the winner of a tournament.
            parents = [ranked[min(source.sample(range(POPULATION), TOURNAMENT))] for _ in range(2)]
            population.append(mutate(cross(*parents, source.randint(2, LENGTH)), source))
    return ranked[0]


def read_examples(path):
    return [[int(cell) for cell in line.split(",")] for line in Path(path).read_text().split()[1:]]


if __name__ == "__main__":
    training, unseen = map(read_examples, sys.argv[1:])
    best = evolve(training, random.Random(349))
    print(f"training {fitness(best, training):.0%}, unseen {fitness(best, unseen):.0%}")
