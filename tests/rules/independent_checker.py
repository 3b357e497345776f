"""A checker that follows docs/fair-deal.md and shares no code with the server."""

from hashlib import sha256


def dealt(record):
    """The first speaker, the hands and the kitty that a record's shuffle gives."""
    shuffle, seats = record["shuffle"], len(record["hands"])
    key = "|".join(["paizhuo-deal-1", shuffle["seed"], ",".join(shuffle["entropy"]), str(shuffle["redeals"])])
    stream = b"".join(sha256(f"{key}|{block}".encode("ascii")).digest() for block in range(20))
    words = [int.from_bytes(stream[at : at + 4], "big") for at in range(0, len(stream), 4)]

    def draw(n):
        while (word := words.pop(0)) >= 2**32 - 2**32 % n:
            pass
        return word % n

    ranks = "345789TJQKA2" if record["options"].get("remove_sixes") else "3456789TJQKA2"
    deck = [suit + rank for suit in "SHCD" for rank in ranks] + ["BJ", "RJ"]
    for i in reversed(range(1, len(deck))):
        j = draw(i + 1)
        deck[i], deck[j] = deck[j], deck[i]

    opener = shuffle["opener"]
    d = draw(seats) if opener is None else None
    if record["game"] == "sandayi":
        return d if opener is None else opener, [set(deck[seat:48:4]) for seat in range(4)], set(deck[48:])
    hands = [set() for _ in range(seats)]
    for place, card in enumerate(deck):
        hands[((d if opener is None else opener + 1) + place) % seats].add(card)
    ace = next(seat for seat in range(seats) if "HA" in hands[seat])
    return ace if opener is None else opener, hands, set()


def is_fair(record):
    shuffle = record["shuffle"]
    recorded = record["first"], [set(cards) for cards in record["hands"]], set(record.get("kitty", ()))
    return (
        sha256(shuffle["seed"].encode("ascii")).hexdigest() == shuffle["commitment"]
        and dealt(record) == recorded
        and record.get("leader") == (shuffle["opener"] if record["options"].get("winner_leads") else None)
    )
