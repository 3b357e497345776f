from django.db import models


class Tally(models.Model):
    """How often one key has used a limit in its current window."""

    digest = models.CharField(primary_key=True, max_length=64)  # of the limit's name and the key
    used = models.IntegerField()
    ends_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.used} until {self.ends_at}"
