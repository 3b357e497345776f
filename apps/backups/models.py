from django.db import models


class Backup(models.Model):
    """A file that `paizhuo backup` wrote. The servers cannot see its folder, so they learn of it here."""

    made_at = models.DateTimeField()
    name = models.CharField(max_length=255)
    size = models.BigIntegerField()  # in bytes

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return self.name
