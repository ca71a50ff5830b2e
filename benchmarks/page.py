"""The browser game's weight, and the time from a confirmed pick to the next prompt.

python -m benchmarks.page [--games 10] [--encoder]
"""

import argparse
import shutil
import statistics
import tempfile
import time

import httpx
from playwright.sync_api import sync_playwright

from tests.servers import running_server
from tests.web.players import DESKTOP, WEIGH, click, play_alone, start_solo

# Timed inside the page: from the click's own time stamp to the task after the frame that first
# shows the next thing to do. Animations run as usual, and none of them holds a prompt back.
STOPWATCH = """
window.waits = [];
addEventListener("click", ({ target, timeStamp }) => {
  if (!target.closest(".confirm")) return;
  const watcher = new MutationObserver(() => {
    if (target.isConnected || document.querySelector('[data-step="wait"]')) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => waits.push(performance.now() - timeStamp)));
  });
  watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
}, true);
"""

# A request and a frame with no game behind them, to show what this machine needs at the least.
BARE_ROUND_TRIP = """async () => {
  const began = performance.now();
  await fetch("healthz");
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - began;
}"""


def report_weight(page, moment):
    files, sent, unpacked = page.evaluate(WEIGH)
    print(f"{moment}: {files} files, {sent / 1000:.0f} KB sent, {unpacked / 1000:.0f} KB unpacked")


def report_times(name, times):
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(
        f"{name}: median {statistics.median(times):.0f} ms, 95th percentile {p95:.0f} ms, "
        f"slowest {max(times):.0f} ms, of {len(times)}"
    )


def measure(browser, url, deck, games):
    page = browser.new_page(**DESKTOP, locale="en-GB")
    page.add_init_script(STOPWATCH)
    page.goto(url, wait_until="networkidle")
    report_weight(page, "The landing page")
    start_solo(page, deck)
    bare = []
    for game in range(games):
        play_alone(page)
        click(page, "Skip")
        if game == 0:
            report_weight(page, f"A first visit and game of {deck}")
        click(page, "Play again")
        page.wait_for_selector(".table")
        bare += [page.evaluate(BARE_ROUND_TRIP) for _ in range(5)]
    report_times("  pick to next prompt", page.evaluate("waits"))
    report_times("  bare request and frame", bare)
    page.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10, help="solo games of each deck")
    parser.add_argument("--encoder", action="store_true", help="load the encoder first")
    arguments = parser.parse_args()
    settings = {"MATCHME_ENCODER": ""} if arguments.encoder else {}
    with (
        tempfile.TemporaryDirectory() as folder,
        running_server(f"sqlite:///{folder}/games.db", env=settings) as server,
        sync_playwright() as playwright,
    ):
        while (ready := httpx.get(f"{server.url}/readyz")).status_code != 200:
            time.sleep(1)
        print(f"Encoder: {ready.json()['encoder']}")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for deck in ("colours", "shapes"):
            measure(browser, server.url, deck, arguments.games)


if __name__ == "__main__":
    main()
