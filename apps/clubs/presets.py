"""A club's saved sets of rules."""

from collections.abc import Mapping
from typing import Any

from apps.clubs import access, acts, limits
from apps.clubs.models import Club, Member, Preset
from apps.common.refusal import Refusal
from apps.lobby.opening import house_rules


def in_use(club: Club, preset_id: int) -> Preset:
    if preset := club.presets.filter(pk=preset_id, retired=False).first():
        return preset
    raise Refusal("no_such_preset", "这个玩法已经删掉了，请选别的。", 404)


def add(actor: Member, game: str, options: Mapping[str, Any], **terms: Any) -> Preset:
    with access.changing(actor) as actor:
        if actor.club.presets.filter(retired=False).count() >= limits.MOST_PRESETS:
            raise Refusal("too_many_presets", f"最多保存 {limits.MOST_PRESETS} 种玩法，请先删掉不用的。")
        preset = actor.club.presets.create(game=game, options=house_rules(game, options), **terms)
        acts.record(actor, f"添加了玩法：{_in_words(preset)}")
    return preset


def retire(actor: Member, preset_id: int) -> None:
    """Its open tables play on."""
    with access.changing(actor) as actor:
        preset = in_use(actor.club, preset_id)
        preset.retired = True
        preset.save(update_fields=["retired"])
        acts.record(actor, f"删掉了玩法：{_in_words(preset)}")


def _in_words(preset: Preset) -> str:
    return "，".join([str(preset), *preset.variations])[:280]
