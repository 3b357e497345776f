from apps.common.jobs import job
from apps.voices import talking


@job("slow", every=60)
def forget_old_clips() -> None:
    talking.forget_old_clips()
