"""Write the examples for question 5's model answer: python hidden_data/eecs349/generate.py [COURSE]

The 128 possible examples are split at random, so no unseen example is a training one.
"""

import itertools
import random
import sys
from pathlib import Path

SEED = 349


def label(a, b, c, d, *irrelevant):
    """Half of this is an exclusive or, where no single test gains anything."""
    return b ^ c if a else d


def main(course):
    source = random.Random(SEED)
    examples = sorted(itertools.product((0, 1), repeat=7), key=lambda _: source.random())
    folder = course / "hidden_data/eecs349"
    folder.mkdir(parents=True, exist_ok=True)
    for name, part in (("training.csv", examples[:88]), ("unseen.csv", examples[88:])):
        lines = ["a,b,c,d,e,f,g,label", *(",".join(map(str, (*row, label(*row)))) for row in part)]
        (folder / name).write_bytes("".join(f"{line}\n" for line in lines).encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2])
