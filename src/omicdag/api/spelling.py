"""Errors name options as the command line spells them. Python callers get their own spelling."""

import re
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar

from omicdag.errors import InputError

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

on_command_line = ContextVar("on_command_line", default=False)

# A flag that stands alone, and so is no part of a quoted name or a path, with any literal value.
_FLAG = re.compile(
    r"(?<![^\s(])--([a-z]+(?:-[a-z]+)*)(?![\w/])"
    r"(?: (\d+\b|(?:auto|none|counts|continuous|discrete|rows|columns)(?=[.,;)]| if| or|$)))?"
)


def in_python(message: str) -> str:
    def keyword(flag: re.Match[str]) -> str:
        name, value = flag[1].replace("-", "_"), flag[2]
        if name == "no_data":
            return "data=False"
        return f"{name}={value if value.isdecimal() else repr(value)}" if value else f"`{name}`"

    return _FLAG.sub(keyword, message)


def public(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Mark a function that users call."""

    @wraps(function)
    def respelled(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        try:
            return function(*args, **kwargs)
        except InputError as error:
            if not on_command_line.get():
                error.args = (in_python(str(error)),)
            raise

    return respelled
