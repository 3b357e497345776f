from collections.abc import Iterable
from dataclasses import dataclass

from apps.common import sql
from apps.wallet.models import Wallet


@dataclass(frozen=True)
class Balances:
    points: int = 0
    coins: int = 0
    cards: int = 0  # free to spend
    reserved: int = 0  # cards held for an open room


def balances_of(player_id: int) -> Balances:
    rows = sql.rows(
        "SELECT points, coins, cards, reserved FROM wallet_wallet WHERE player_id = %s", player_id
    )
    return Balances(*rows[0]) if rows else Balances()


def lock_wallets(player_ids: Iterable[int]) -> dict[int, sql.Values]:
    """Hold these wallets until the transaction ends, and give their rows.

    They are locked in id order, so two callers cannot deadlock. A transaction that makes transfers for
    several players in turn locks them all here first.
    """
    ids = sorted(set(player_ids))
    if not ids:
        return {}
    columns = sql.columns_of(Wallet)
    listed, marks = sql.quoted(columns), ", ".join(["%s"] * len(ids))
    # All or none, for a wallet that is opened below must take its turn in the order too.
    locked = sql.rows(
        f"SELECT {listed} FROM wallet_wallet WHERE player_id IN ({marks})"
        f" AND (SELECT count(*) FROM wallet_wallet WHERE player_id IN ({marks})) = {len(ids)}"
        f" ORDER BY player_id {sql.locking()}",
        *ids,
        *ids,
    ) or sql.rows(
        f"INSERT INTO wallet_wallet ({listed}) VALUES {', '.join(['(%s, 0, 0, 0, 0)'] * len(ids))}"
        f" ON CONFLICT (player_id) DO UPDATE SET coins = wallet_wallet.coins RETURNING {listed}",
        *ids,
    )
    return {row[0]: dict(zip(columns, row, strict=True)) for row in locked}


def lock_coins(player_ids: Iterable[int]) -> dict[int, int]:
    """Each player's coins, which nobody else can change until the caller's transaction ends."""
    return {player_id: wallet["coins"] for player_id, wallet in lock_wallets(player_ids).items()}
