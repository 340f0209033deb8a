"""Serializers from domain values to response bodies."""

from typing import Any

type JsonObject = dict[str, Any]
