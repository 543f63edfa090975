"""Time limits, against what right work would take on Gradescope."""

import math
from collections.abc import Iterator

from fairmark.verify.findings import Finding
from fairmark.verify.rig import Rig

SLOWDOWN = 2  # Gradescope's default container has half a CPU
HEADROOM = 3  # for right work that is slower than the staff's


def timing(rig: Rig) -> Iterator[Finding]:
    runs = [rig.seconds(work) for work in rig.right]
    needed = {i: SLOWDOWN * max(run[i] for run in runs) for i in rig.sound}
    limits = {i: rig.rubric.limits_of(rig.rubric.checks[i]).time for i in rig.sound}
    for check_id, seconds in needed.items():
        if seconds * HEADROOM > limits[check_id]:
            yield Finding(
                "fault" if seconds > limits[check_id] else "advice",
                f'At half a CPU, right work takes {seconds:.2g}s in "{check_id}", '
                f"whose limit is {limits[check_id]:g}s.",
                rig.place(check_id, "limits"),
                remedy=f"Give it `limits: {{time: {math.ceil(seconds * HEADROOM)}s}}`.",
            )
    # Practice runs and the reference's own side make up to four runs of each check.
    if (whole := 4 * sum(needed.values())) > (timeout := rig.rubric.gradescope.timeout):
        yield Finding(
            "advice",
            f"A submission may take {whole:.0f}s, past Gradescope's time-out of {timeout:g}s.",
            rig.assignment.document.label,
            remedy="Use smaller cases, or raise the time-out there and in gradescope.timeout.",
        )
    if tightest := max(needed, key=lambda i: needed[i] / limits[i], default=None):
        yield Finding(
            "ok",
            f'At half a CPU, the tightest check is "{tightest}": '
            f"{needed[tightest]:.2g}s of {limits[tightest]:g}s.",
        )
