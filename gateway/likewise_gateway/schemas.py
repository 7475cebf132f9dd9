"""What the routes' JSON bodies have in common."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

MAX_INT32 = 2**31 - 1

Id = Annotated[str, Field(min_length=1, max_length=100)]
Name = Annotated[str, Field(min_length=1, max_length=1000)]
Index = Annotated[int, Field(strict=True, ge=0, le=MAX_INT32)]
Positive = Annotated[int, Field(strict=True, ge=1, le=MAX_INT32)]


class Body(BaseModel):
    # A misspelt option must not be ignored. The length rule makes pydantic refuse lone surrogates, as gRPC would.
    model_config = ConfigDict(extra="forbid", str_max_length=MAX_INT32, use_attribute_docstrings=True)


class Reply(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, json_schema_serialization_defaults_required=True)
