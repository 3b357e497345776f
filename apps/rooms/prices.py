from apps.policy.current import policy
from apps.rooms.blocks import HANDS_PER_BLOCK


def price(hands: int) -> int:
    """The room cards that one seat costs for a match."""
    return policy().room_cards_per_seat * hands // HANDS_PER_BLOCK
