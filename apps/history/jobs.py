from apps.common.jobs import job
from apps.history import reviews


@job("reviews", expires=600)
def review_hand(part_id: int) -> None:
    reviews.run(part_id)


@job("slow", every=15)
def revive_reviews() -> None:
    reviews.revive(review_hand.later)
