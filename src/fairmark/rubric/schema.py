"""The rubric's definition as a JSON Schema, for completion and hover help in editors."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema

from fairmark.checks.verbs import VERBS, check_for
from fairmark.rubric.model import Rubric

FILE_NAME = "rubric.schema.json"  # in specs/
_SHORT_FORM = {"not": {"type": "object"}}


class _AsWritten(GenerateJsonSchema):
    """Describes what a TA may write, which is looser than what it is read into."""

    def str_schema(self, schema: Any) -> JsonSchemaValue:
        # To an editor, 1.5 and `no` are not text. Its patterns know only ASCII letters.
        return {"type": ["string", "number", "boolean"]}

    def function_before_schema(self, schema: Any) -> JsonSchemaValue:
        described = super().function_before_schema(schema)
        if described.get("type") == "array":  # one item stands for a list of one
            return {"anyOf": [described["items"], described]}
        if described.get("type") == "object":  # it has a short form, and so may its values
            if isinstance(values := described.get("additionalProperties"), dict):
                described["additionalProperties"] = {"anyOf": [values, _SHORT_FORM]}
            del described["type"]
        return described

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def emit_warning(self, kind: Any, detail: str) -> None:
        """A default that JSON cannot hold, such as a Fraction, is simply left out."""


def rubric_schema() -> dict[str, Any]:
    verbs = {verb: check_for(verb) for verb in VERBS}
    models = [(model, "validation") for model in (Rubric, *verbs.values())]
    references, whole = models_json_schema(models, schema_generator=_AsWritten)  # type: ignore[arg-type]
    definitions = whole["$defs"]
    rubric = definitions.pop(Rubric.__name__)
    choices = [references[model, "validation"] for model in verbs.values()]
    definitions["Check"] = {"anyOf": choices}
    return {
        "$schema": _AsWritten.schema_dialect,
        **rubric,
        "title": "A Fairmark rubric",
        "$defs": definitions,
    }


def schema_text() -> str:
    return json.dumps(rubric_schema(), indent=1) + "\n"
