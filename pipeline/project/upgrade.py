"""Telling a `params.yaml` of an earlier release from one with a mistake."""

from typing import Any

from ..errors import InputError
from .params import PARAMS


def is_from_an_earlier_release(params: Any) -> bool:
    rows = params["systems"].values() if isinstance(params.get("systems"), dict) else ()
    return any(isinstance(row, dict) and "cmim" in row for row in rows)


def require_this_release(params: Any) -> Any:
    if is_from_an_earlier_release(params):
        raise InputError(
            f"{PARAMS} has the rows of release 0.2, with `cmim`. "
            f'The steps under "To upgrade" in CHANGELOG.md convert it'
        )
    return params
