from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models


class PlayerManager(BaseUserManager["Player"]):
    def create_superuser(self, username: str, password: str | None = None) -> "Player":
        operator = self.model(username=username, nickname=username, is_staff=True, is_superuser=True)
        operator.set_password(password)
        operator.save()
        return operator


class Player(AbstractBaseUser, PermissionsMixin):
    """Anybody with an account: a guest has no user name, and an operator is staff."""

    username = models.CharField("用户名", max_length=32, unique=True, null=True, blank=True)
    nickname = models.CharField("昵称", max_length=64, db_index=True)
    avatar_url = models.URLField("头像", max_length=500, blank=True)
    is_active = models.BooleanField("可以登录", default=True)
    is_staff = models.BooleanField("可以进入后台", default=False)
    created_at = models.DateTimeField("注册时间", auto_now_add=True)

    USERNAME_FIELD = "username"

    objects: ClassVar[PlayerManager] = PlayerManager()

    class Meta:
        verbose_name = verbose_name_plural = "玩家"

    def __str__(self) -> str:
        return f"{self.nickname}（{self.pk}）"
