"""How many people are at the public tables. Only people have a Sitter's row, so no bot is ever counted."""

from apps.rooms.models import TableKind

# From the seats to their rooms, which CROSS JOIN makes SQLite keep to: a kind's closed rooms are many.
_KINDS_WITH_CROWDS = """
    SELECT kind.*, coalesce(playing, 0) AS playing, coalesce(waiting, 0) AS waiting
    FROM rooms_tablekind AS kind LEFT JOIN (
        SELECT table_kind_id,
            count(*) FILTER (WHERE vacancies = 0) AS playing, count(*) FILTER (WHERE vacancies > 0) AS waiting
        FROM tables_sitter AS sitter CROSS JOIN tables_head AS head CROSS JOIN rooms_room AS room
        WHERE head.room_id = sitter.room_id AND head.open AND room.id = head.room_id
        GROUP BY table_kind_id
    ) AS crowd ON table_kind_id = kind.id
    WHERE enabled ORDER BY game, stake, kind.id
"""


def kinds_with_crowds() -> list[TableKind]:
    """The open kinds, in one query. Each has `waiting`, at tables that a newcomer can join, and `playing`."""
    return list(TableKind.objects.raw(_KINDS_WITH_CROWDS))
