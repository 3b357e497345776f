"""How much the table's page weighs, and how soon it is playable on a slow phone: python -m bench.page_weight

Each run has an empty cache and opens a hand in progress on its own turn. Playable is the first frame drawn
with the cards and the buttons in it. The whole weight adds what loads later, and every drawing that there is.
"""

import statistics
import sys

from tests.support.browser import Phones, chromium
from tests.support.playing import play_until, seat_room, start_hand
from tests.support.site import ROOT, Site

RUNS = 5
BYTES_ALLOWED, MS_ALLOWED = 150_000, 2000
CPU_SLOWDOWN = 4
# The "Fast 4G" preset of Chromium's DevTools.
NETWORK = {
    "offline": False,
    "latency": 165,
    "downloadThroughput": 9e6 / 8 * 0.9,
    "uploadThroughput": 1.5e6 / 8 * 0.9,
}

WATCH = """
window.playable = new Promise((resolve) => {
    const watcher = new MutationObserver(() => {
        if (!document.querySelector("#controls .clock") || !document.querySelector(".fan-slot")) return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    });
    watcher.observe(document, {childList: true, subtree: true});
});
"""
ART = [str(path.relative_to(ROOT / "static")) for path in (ROOT / "static/art").rglob("*.svg")]
MEASURE = """async (art) => {
    const ms = await playable;
    const fetched = () => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
    const weight = (entries) => entries.reduce((sum, entry) => sum + entry.transferSize, 0);
    await new Promise((resolve) => setTimeout(resolve, 2500));
    const needed = fetched().filter((entry) => entry.responseEnd <= ms);
    const base = document.querySelector("link[rel=stylesheet]").href;
    const rest = art.map((path) => new URL(`../${path}`, base).href)
        .filter((url) => !fetched().some((entry) => entry.name.split("#")[0] === url));
    await Promise.all(rest.map(async (url) => (await fetch(url)).blob()));
    return [ms, weight(needed), needed.length, weight(fetched())];
}"""


def load(phones: Phones, guest: object, code: str) -> list[float]:
    page = phones(guest, size=(390, 844))
    page.add_init_script(WATCH)
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", NETWORK)
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
    page.goto(f"/r/{code}", wait_until="commit")
    figures: list[float] = page.evaluate(MEASURE, ART)
    page.context.close()
    return figures


def main() -> int:
    within = True
    with Site(policy={"clock_play": 120}) as site, chromium() as browser:
        phones = Phones(browser, lambda: site)
        for game in ("sandayi", "hongsan6"):
            seats = seat_room(site, game)
            start_hand(seats)
            state = play_until(seats, lambda state: state["phase"] == "play" and state["step"] > 8)
            mine = seats[state["turn"]]
            times, sizes, requests, wholes = zip(
                *(load(phones, mine.guest, mine.code) for _ in range(RUNS)), strict=True
            )
            ms, size = statistics.median(times), max(sizes)
            print(
                f"{game}: {size / 1000:.0f} KB in {max(requests)} requests, "
                f"playable after {ms:.0f} ms (median of {RUNS}; {min(times):.0f} to {max(times):.0f}); "
                f"{max(wholes) / 1000:.0f} KB in all"
            )
            within = within and max(wholes) <= BYTES_ALLOWED and ms <= MS_ALLOWED
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
