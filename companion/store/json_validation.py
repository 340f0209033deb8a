"""Validates untrusted JSON values with msgspec. An error names the field and its value."""

import json
from typing import Any, get_args, get_origin

import msgspec
import msgspec.inspect

from companion.errors import InvalidInputError
from companion.rules.text import truncate_text

# msgspec raises UnicodeEncodeError for a lone surrogate in a field name or an enum value.
_CONVERSION_ERRORS = (msgspec.ValidationError, UnicodeEncodeError)


def convert_json[T](value: object, schema: type[T], subject: str) -> T:
    """Convert the decoded JSON `value` to `schema`, or raise InvalidInputError.

    `subject` names the whole value in an error message, as in "The body".
    """
    try:
        return msgspec.convert(value, schema)
    except _CONVERSION_ERRORS as error:
        raise InvalidInputError(_describe_error(value, schema, subject, prefix="")) from error


def format_mismatch(path: str, expected: str, value: object) -> str:
    """Return the message for a `value` at `path` that is not what `expected` describes."""
    try:
        text = json.dumps(value, ensure_ascii=False)
    except RecursionError:
        text = "a deeply nested value"
    return f"{path} must be {expected}; got {truncate_text(text)}."


def _describe_error(value: object, annotation: Any, path: str, prefix: str) -> str:
    """Return the message for the innermost part of `value` that does not match `annotation`.

    msgspec's own messages omit the value. `prefix` precedes the names of the value's fields.
    """
    type_info = msgspec.inspect.type_info(annotation)
    if isinstance(type_info, msgspec.inspect.StructType) and isinstance(value, dict):
        fields = {field.encode_name: field for field in msgspec.structs.fields(type_info.cls)}
        if unknown_names := value.keys() - fields.keys():
            return f'{path} has no field "{truncate_text(min(unknown_names))}".'
        for name, field in fields.items():
            if name not in value and field.required:
                return f'{path} needs the field "{name}".'
            if name in value and not _is_valid(value[name], field.type):
                field_path = f"{prefix}{name}"
                return _describe_error(value[name], field.type, field_path, f"{field_path}.")
    if get_origin(annotation) in (list, tuple) and isinstance(value, list):
        item_type = get_args(annotation)[0]
        for index, item in enumerate(value):
            if not _is_valid(item, item_type):
                return _describe_error(item, item_type, f"{path}[{index}]", f"{path}[{index}].")
    return format_mismatch(path, _describe_type(type_info), value)


def _is_valid(value: object, annotation: Any) -> bool:
    try:
        msgspec.convert(value, annotation)
    except _CONVERSION_ERRORS:
        return False
    return True


def _describe_type(type_info: msgspec.inspect.Type) -> str:
    """Return a noun phrase for `type_info`. `msgspec.Meta(description=...)` overrides it."""
    match type_info:
        case msgspec.inspect.Metadata(extra_json_schema={"description": description}):
            return str(description)
        case msgspec.inspect.UnionType(types=types):
            options = [item for item in types if not isinstance(item, msgspec.inspect.NoneType)]
            return " or ".join(map(_describe_type, options))
        case msgspec.inspect.IntType(ge=int(minimum), le=int(maximum)):
            return f"a whole number from {minimum} to {maximum}"
        case msgspec.inspect.IntType():
            return "a whole number"
        case msgspec.inspect.StrType():
            return "text"
        case msgspec.inspect.BoolType():
            return "true or false"
        case msgspec.inspect.EnumType(cls=enum_class):
            return f"one of {', '.join(member.value for member in enum_class)}"
        case msgspec.inspect.ListType() | msgspec.inspect.VarTupleType():
            return "a list"
        case _:
            return "a JSON object"
