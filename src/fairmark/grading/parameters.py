"""Personal parameters, from the student's ID."""

import math

from fairmark.checks.trial import Parameters
from fairmark.errors import Unjudged
from fairmark.intake.match import Work
from fairmark.rubric.model import Rubric
from fairmark.values.show import clipped


def stated_id(rubric: Rubric, work: Work) -> str:
    """The ID that the submission gives for itself, if the rubric has any use for one."""
    if not rubric.parameters:
        return ""
    from fairmark.checks.answers import FILE_NAME, read_answers

    try:
        return read_answers(work.files.get(FILE_NAME, b"")).text(rubric.id_answer)[:100]
    except (AssertionError, Unjudged):
        return ""


def parameters_for(rubric: Rubric, student_id: str) -> Parameters:
    if not rubric.parameters:
        return Parameters({})
    if not student_id:
        return Parameters({}, "The student's ID is not known, and the right answer depends on it.")
    values: dict[str, object] = {"id": student_id}
    for name, expression in rubric.parameters.items():
        try:
            values[name] = eval(expression, {"math": math, **values})
        except Exception as error:
            reason = f'The parameter {name} cannot be made from the ID "{student_id}": {error}'
            return Parameters({}, clipped(reason))
    return Parameters(values)
