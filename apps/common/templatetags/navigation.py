from django import template

register = template.Library()

# Label, icon (an SVG path), and the first parts of the addresses under the tab, its own first.
_TABS = (
    ("大厅", "M3 11l9-8 9 8M5.5 9.5V20h4.5v-6h4v6h4.5V9.5", ("", "clubs")),
    ("战绩", "M5 3h14v18H5zM9 8h6M9 12h6M9 16h3", ("history", "matches", "hands")),
    ("排行", "M7 4h10v6a5 5 0 01-10 0zM7 6H3c0 4 2 5 4 5m10-5h4c0 4-2 5-4 5m-5 4v5m-4 0h8", ("rankings",)),
    ("商城", "M5 8h14l1 13H4zM9 11V6a3 3 0 016 0v5", ("shop", "orders")),
    ("我的", "M12 3a4 4 0 100 8 4 4 0 000-8zM4 21c0-9 16-9 16 0z", ("me", "wallet")),
)


@register.simple_tag(takes_context=True)
def tabs(context: template.Context) -> list[dict[str, object]]:
    here = context["request"].path.split("/")[1]
    return [
        {"label": label, "icon": icon, "path": f"/{sections[0]}", "current": here in sections}
        for label, icon, sections in _TABS
    ]
