"""Why the filter drops a record, in words."""

_MEANINGS = {
    "over_limit": "it lies beyond filter.max_train_dialogues",
    "not_dyadic": "fewer or more than two people speak",
    "empty_turn": "a turn has no text",
    "broken": "the record cannot be read",
    "no_profile": "fewer speakers have a profile than filter.profiles asks for",
    "excluded": "it is on the exclusion list",
}


def meaning(reason: str) -> str:
    kind, _, subject = reason.partition("_")
    families = {"no": f"a profile has no {subject}", "in": f"{subject} holds the same conversation"}
    return _MEANINGS.get(reason) or families[kind]
