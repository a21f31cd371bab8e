"""Range checks for settings, which name the field at fault."""


def require_positive(settings: object, *fields: str) -> None:
    for field in fields:
        if not (value := getattr(settings, field)) > 0:
            raise ValueError(f"{field} must be above 0, not {value}")


def require_non_negative(settings: object, *fields: str) -> None:
    for field in fields:
        if not (value := getattr(settings, field)) >= 0:
            raise ValueError(f"{field} must be 0 or more, not {value}")


def require_share(settings: object, *fields: str) -> None:
    for field in fields:
        if not 0 <= (value := getattr(settings, field)) < 1:
            raise ValueError(f"{field} must be at least 0 and below 1, not {value}")
