"""Write the WiFi readings: the two public files, and a hidden one.

Seven routers stand about a flat of four rooms. A signal fades with the logarithm of its distance
and with each wall, and every reading is noisy.
"""

from pathlib import Path

import numpy as np

HIDDEN = Path(__file__).resolve().parent
PUBLIC = HIDDEN.parents[1] / "handouts" / "ee660"
FILES = {
    PUBLIC / "H2_data_Train.csv": 375,
    PUBLIC / "H2_data_Test.csv": 125,
    HIDDEN / "unseen.csv": 15,
}

ROOM_SIDE = 5  # metres
ROOMS = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])
ROUTERS = np.array([[8, 2], [5, 11], [-2, 5], [9, 8], [2, 8], [13, -3], [-4, -3]])


def readings(rng, per_room):
    rooms = rng.permutation(np.repeat(np.arange(len(ROOMS)), per_room))
    places = (ROOMS[rooms] + rng.uniform(0.05, 0.95, (len(rooms), 2))) * ROOM_SIDE
    distances = np.linalg.norm(places[:, None] - ROUTERS, axis=2)
    walls = np.abs(ROOMS[rooms][:, None] - ROUTERS // ROOM_SIDE).sum(axis=2)
    signals = -32 - 24 * np.log10(1 + distances) - 3.5 * walls + rng.normal(0, 3.2, walls.shape)
    return np.column_stack([signals.round(), rooms + 1])


if __name__ == "__main__":
    rng = np.random.default_rng(660)
    for path, per_room in FILES.items():
        table = readings(rng, per_room)
        # Numbered columns and Windows line ends, as in the course's own files.
        np.savetxt(path, table, "%d", ",", "\r\n", header="0,1,2,3,4,5,6,7", comments="")
