"""The admin's fields for pictures: what is there now, a file to replace it, and a tick to remove it."""

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting
from django.utils.safestring import SafeString

from apps.common.admin import GuardedForm
from apps.policy import pictures

# The form's field for each setting that names a picture.
UPLOADS = {"logo": "logo_file", "share_picture": "share_picture_file"}


class PictureInput(forms.ClearableFileInput):
    template_name = "policy/picture_input.html"
    side = 0

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        context = super().get_context(name, value, attrs)
        return context | {"address": pictures.address_of(value, self.side) if isinstance(value, str) else ""}

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        """The forms' own renderer does not look in the project's templates."""
        return super().render(name, value, attrs, TemplatesSetting())


class PictureField(forms.FileField):
    """Cleans to the pictures to store; to False if removed; to the digest that it began with if untouched."""

    def __init__(self, shape: pictures.Shape, label: str, help_text: str) -> None:
        widget = PictureInput({"accept": "image/png,image/jpeg,image/webp,image/gif"})
        widget.side = shape.sides[0]
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)
        self._shape = shape

    def to_python(self, data: Any) -> Any:
        upload = super().to_python(data)
        return upload and pictures.draw(upload, self._shape)


class PicturesForm(GuardedForm):
    logo_file = PictureField(
        pictures.LOGO, "标志", "用在登录页、浏览器的标签、桌面图标和战绩图上。最好是正方形。"
    )
    share_picture_file = PictureField(
        pictures.SHARE_PICTURE, "分享图", "分享到微信时，卡片上的小图。不传就用标志。"
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update({field: getattr(self.instance, setting) for setting, field in UPLOADS.items()})

    def save(self, commit: bool = True) -> Any:
        drawn = []
        for setting, field in UPLOADS.items():
            if (chosen := self.cleaned_data.get(field)) is False:
                setattr(self.instance, setting, "")
            elif isinstance(chosen, list):
                setattr(self.instance, setting, chosen[0].digest)
                drawn += chosen
        pictures.store(drawn, self.instance)
        return super().save(commit)
