"""What the OpenAPI schema says of every route: the one shape of a refusal."""

from typing import Any

_REFUSAL = {
    "type": "object",
    "properties": {
        "code": {"type": "string", "description": "A stable word, for programs."},
        "message": {"type": "string", "description": "A Chinese sentence, for the player."},
        "needed": {"type": "integer", "description": "With not_enough_cards: the price."},
        "held": {"type": "integer", "description": "With not_enough_cards: the payer's free cards."},
        "missing": {"type": "integer", "description": "With not_enough_cards: how many more it takes."},
    },
    "required": ["code", "message"],
}
_STATUSES = {
    "4XX": "A refusal. Nothing has changed.",
    "429": "A limit is used up. Retry-After, if it is there, gives the seconds to wait.",
    "503": "The database is away: try again.",
}


def add_refusals(result: dict[str, Any], **_: object) -> dict[str, Any]:
    result["components"]["schemas"]["Refusal"] = _REFUSAL
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            for status, description in _STATUSES.items():
                operation["responses"].setdefault(status, {"description": description, "content": content})
    return result
