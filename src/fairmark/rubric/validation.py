"""Pydantic's complaints about a document, in a TA's words."""

from collections.abc import Iterator
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from fairmark.errors import suggestion
from fairmark.rubric.document import Document, Keys

Model = TypeVar("Model", bound=BaseModel)
_EXPECTED = {
    "dict_type": "expected keys and values",
    "model_type": "expected keys and values",
    "list_type": "expected a list, such as [a, b]",
    "string_type": "expected text; put it in quotes",
    "too_short": "it is empty; give at least one",
    "string_too_short": "it is empty",
    "string_pattern_mismatch": "expected a Python name",
}


def validate(model: type[Model], value: object, document: Document, keys: Keys) -> Model | None:
    """The model, or None after its problems have been added to the document's."""
    try:
        return model.model_validate(value)
    except ValidationError as failure:
        for error in failure.errors(include_url=False):
            document.complain((*keys, *error["loc"]), _worded(dict(error), model, document, keys))
        return None


def where(keys: Keys) -> str:
    """A place in the rubric: `"within" in check "entropy"`."""
    names = [key for key in keys if isinstance(key, str)]
    if names[:1] == ["checks"] and len(names) > 1:
        inner = f'"{".".join(names[2:])}" in ' if names[2:] else ""
        return f'{inner}check "{names[1]}"'
    return f'"{".".join(names)}"' if names else "the file"


def _worded(error: dict[str, Any], model: type[BaseModel], document: Document, keys: Keys) -> str:
    *inner, last = error["loc"] or ("",)
    parent = where(tuple(key for key in (*keys, *inner)))
    known = list(_fields_at(model, inner))
    if error["type"] == "extra_forbidden":
        return f'unknown key "{last}" in {parent}. {suggestion(last, known)}'
    if error["type"] == "missing":
        return f'{parent} has no "{last}". Add it.'
    written = [key for key in error["loc"] if not str(key).startswith(("[key]", "function-"))]
    message = _EXPECTED.get(error["type"], error["msg"].removeprefix("Value error, "))
    if error["input"] is None:
        message = "it has no value. Give it one, or remove it"
    ending = "" if message.endswith((".", "?")) else "."
    return f"{where((*keys, *written))}: {message[0].lower()}{message[1:]}{ending}"


def _fields_at(model: type[BaseModel], path: list[str | int]) -> Iterator[str]:
    """The keys that are allowed at this path below a model."""
    models = [model]
    for key in path:
        fields = [m.model_fields[key] for m in models if key in m.model_fields]
        models = [m for field in fields for m in _models_in(field.annotation)] or models
    return (field.alias or name for m in models for name, field in m.model_fields.items())


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if arguments := get_args(annotation):
        for argument in arguments:
            yield from _models_in(argument)
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
