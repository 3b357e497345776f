from collections.abc import Iterator

from apps.common.append_only import missing_triggers


def problems() -> Iterator[str]:
    for table, event, name in missing_triggers():
        yield f"{table}: trigger {name}, which refuses {event}, is missing (`paizhuo migrate` adds it)"
