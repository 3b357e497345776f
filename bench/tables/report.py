"""The figures as Markdown tables, and the chart."""

from collections.abc import Callable, Iterable, Sequence
from statistics import median

from bench.tables.scenarios import Figures

NAMES = {
    "boardgameio": "boardgame.io",
    "colyseus": "Colyseus",
    "sqlite": "Paizhuo, SQLite",
    "postgres": "Paizhuo, production stack",
}
LOADS = {"saturated": "At saturation", "paced": "At 250 moves a second"}

Round = dict[str, Figures]


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)) + "\n"


def spread(values: Iterable[float]) -> str:
    values = list(values)
    return f"{median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def _cpu(figures: Figures, load: str) -> float:
    return float(figures[load]["cpu_ms_per_move"])


def costs(rounds: Sequence[Round]) -> str:
    """Each ratio is taken within a round, since the machine drifts between them."""

    def row(name: str, load: str) -> list[str]:
        runs = [one[name][load] for one in rounds]
        return [
            NAMES[name],
            spread(run["cpu_ms_per_move"] for run in runs),
            *(
                spread(_cpu(one[name], load) / _cpu(one[peer], load) for one in rounds)
                for peer in list(NAMES)[:2]
            ),
            f"{median(run['moves_per_s'] for run in runs):,.0f}",
            f"{median(run['latency_ms']['p99'] for run in runs):.0f}",
        ]

    columns = ["CPU ms a move", "× boardgame.io", "× Colyseus", "Moves a second", "p99 ms"]
    return "\n".join(
        table([title, *columns], (row(name, load) for name in rounds[0])) for load, title in LOADS.items()
    )


def crowds(runs: dict[str, Figures]) -> str:
    lines: dict[str, Callable[[Figures], str]] = {
        "Connected players": lambda run: f"{run['players']:,}",
        "Move to the last seat, p50 and p99": lambda run: "{p50:.0f} and {p99:.0f} ms".format(
            **run["paced"]["latency_ms"]
        ),
        "The latest clock": lambda run: "{most:,.0f} ms late, of {count}".format(
            **run["paced"]["lateness_ms"]
        ),
        "The core is busy": lambda run: f"{run['paced']['core_busy']:.0%}",
        "Memory for a player, and in all": lambda run: (
            f"{run['kb_per_player']:.0f} KB, {run['resident_mb']:.0f} MB"
        ),
        "From `kill -9` to listening, and to all playing": lambda run: (
            "{listening_after_s:.1f} and {playing_after_s:.1f} s".format(**run)
        ),
        "CPU a move at saturation, against a tenth of the tables": lambda run: (
            f"{_cpu(run, 'many') / _cpu(run, 'few'):.2f} ×"
        ),
    }
    return table(
        ["", *map(NAMES.__getitem__, runs)],
        ([label, *map(show, runs.values())] for label, show in lines.items()),
    )


def chart(rounds: Sequence[Round]) -> str:
    """Bars of the median CPU a move, with whiskers for the range."""
    left, scale = (
        200,
        380 / max(_cpu(figures, load) for one in rounds for figures in one.values() for load in LOADS),
    )
    parts, y = [], 0
    for load, title in LOADS.items():
        y += 32
        parts.append(f'<text x="12" y="{y}" font-weight="bold">{title}: CPU ms a move</text>')
        for name in rounds[0]:
            y += 26
            values = [_cpu(one[name], load) for one in rounds]
            least, middle, most = (pick(values) * scale for pick in (min, median, max))
            colour = "#1b7a55" if NAMES[name].startswith("Paizhuo") else "#a9b0b6"
            parts += [
                f'<text x="12" y="{y}">{NAMES[name]}</text>',
                f'<rect x="{left}" y="{y - 14}" width="{middle:.0f}" height="18" fill="{colour}"/>',
                f'<path d="M{left + least:.0f} {y - 5}H{left + most:.0f}" stroke="#111" stroke-width="2"/>',
                f'<text x="{left + most + 8:.0f}" y="{y}">{median(values):.2f}</text>',
            ]
    canvas = f'viewBox="0 0 640 {y + 20}" font-family="sans-serif" font-size="14"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {canvas}>'
    return "\n".join([opening, '<rect width="100%" height="100%" fill="#fff"/>', *parts, "</svg>\n"])
