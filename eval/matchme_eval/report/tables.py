"""Results as tables of text, laid out once for the terminal, Markdown, LaTeX and the report."""

from collections.abc import Collection

from matchme.game.cards import Deck
from matchme.tables.picklog import HAND_SEPARATOR
from matchme_eval.benchmark.running import Results
from matchme_eval.community.learning import Fit
from matchme_eval.metrics.estimates import Estimate, Figure
from matchme_eval.metrics.results import LogResult
from matchme_eval.report import records
from matchme_eval.report.formats import Table
from matchme_eval.simulation.games import Simulated

_MOST_TIED_SHOWN = 3


def number(figure: Figure | float | None, sign: str = "") -> str:
    if figure is None:
        return "n/a"
    return f"{figure.value if isinstance(figure, Figure) else figure:{sign}z.3f}"


def size(of: LogResult | Fit) -> str:
    counts = {"pick": of.picks, "word": of.words}
    return " of ".join(f"{n:,} {noun}{'' if n == 1 else 's'}" for noun, n in counts.items())


def with_interval(figure: Figure | None, sign: str = "") -> str:
    if figure is None or figure.interval is None:
        return number(figure, sign)
    low, high = figure.interval
    return f"{number(figure, sign)} [{number(low, sign)}, {number(high, sign)}]"


def run_tables(
    run: Results, all_slices: bool = False, by: Collection[str] = (), by_word: bool = False
) -> list[Table]:
    return [
        *score_tables(run),
        *slice_tables(run, None if all_slices else by),
        *(word_tables(run) if by_word else []),
        *cost_tables(run),
        *difference_tables(run),
        *(summary_tables(run) if len(run.logs) > 1 else []),
    ]


def score_tables(run: Results) -> list[Table]:
    return [*map(score_table, run.logs)]


def score_table(log: LogResult) -> Table:
    rows = [
        [
            score.teammate,
            with_interval(score.agreement),
            with_interval(score.share_of_ceiling),
            *map(number, (score.top3, score.log_loss, score.calibration_error, score.js_distance)),
        ]
        for score in log.teammates
    ]
    baselines = {
        "Ceiling": log.ceiling,
        "Held-out ceiling": log.held_out_ceiling,
        "Two people": log.two_people,
        "Best single card": log.best_single_card,
        "Chance": log.chance,
    }
    rows += [[name, with_interval(figure), *[""] * 5] for name, figure in baselines.items()]
    header = ["Teammate", "Agreement", "Share of ceiling"]
    header += ["Top 3", "Log loss", "Cal. error", "JS dist."]
    return Table(f"{log.log}: {size(log)}", header, rows)


def summary_tables(run: Results) -> list[Table]:
    rows = [
        [
            name,
            standing.teammate,
            number(standing.agreement),
            number(result.ceiling),
            with_interval(standing.share_of_ceiling),
        ]
        for name, result in records.logs_and_means(run)
        for standing in result.teammates
    ]
    header = ["Log", "Teammate", "Agreement", "Ceiling", "Share of ceiling"]
    return [Table("Summary", header, rows, 2)]


def difference_tables(run: Results) -> list[Table]:
    def table(title: str, heading: str, measure: str, better: int) -> Table:
        rows = [
            [name, gap.teammate, gap.versus, with_interval(figure, "+"), _verdict(figure, better)]
            for name, result in records.logs_and_means(run)
            for gap in result.differences
            for figure in [getattr(gap, measure)]
        ]
        return Table(title, ["Log", "Teammate", "Versus", heading, "Verdict"], rows, 3)

    if not run.means[0].differences:
        return []
    return [
        table("Paired differences", "Agreement", "agreement", +1),
        table("Paired differences in distance from people", "JS distance", "js_distance", -1),
    ]


def _verdict(gap: Estimate | None, better: int) -> str:
    if not gap or not gap.interval:
        return "n/a"
    low, high = sorted(better * end for end in gap.interval)
    return "better" if low > 1e-9 else "worse" if high < -1e-9 else "unclear"


def slice_tables(run: Results, by: Collection[str] | None = None) -> list[Table]:
    return [table for log in run.logs if (table := slice_table(log, by)).rows]


def slice_table(log: LogResult, by: Collection[str] | None = None) -> Table:
    rows = [
        [
            f"{part.by}: {part.name}",
            standing.teammate,
            f"{part.words:,}",
            with_interval(standing.agreement),
            number(part.ceiling),
            number(standing.share_of_ceiling),
        ]
        for part in log.slices
        if by is None or part.by in by
        for standing in part.teammates
    ]
    header = ["Slice", "Teammate", "Words", "Agreement", "Ceiling", "Share"]
    return Table(f"{log.log}: slices", header, rows, 2)


def word_tables(run: Results) -> list[Table]:
    rows: dict[str, list[list[str]]] = {log.log: [] for log in run.logs}
    mixed = {log.log for log in run.logs if len(log.decks) > 1 or len(log.languages) > 1}
    decks = run.decks
    for word in records.words(run):
        where = f" ({word['deck']}, {word['language']})" if word["log"] in mixed else ""
        rows[word["log"]].append(
            [
                word["word"] + where,
                _card_names(decks[word["deck"]], word["people_card"]),
                word["teammate"],
                _card_names(decks[word["deck"]], word["teammate_card"]),
                f"{word['people']:,.0f}",
                *(number(word[name]) for name in ("agreement", "ceiling", "js_distance")),
            ]
        )
    header = ["Word", "People's card", "Teammate", "Its card"]
    header += ["People", "Agreement", "Ceiling", "JS dist."]
    return [Table(f"{log}: words", header, found, 4) for log, found in rows.items()]


def _card_names(deck: Deck, joined: str | None) -> str:
    cards = joined.split(HAND_SEPARATOR) if joined else []
    if len(cards) > _MOST_TIED_SHOWN:
        return "A tie"
    return ", ".join(deck.card(card).name for card in cards) or "n/a"


def cost_tables(run: Results) -> list[Table]:
    rows = [
        [
            cost["teammate"],
            f"{cost['asked']:,}",
            f"{cost['fallbacks']:,}",
            f"{cost['tokens'] / max(cost['asked'], 1):.0f}",
            f"{cost['seconds'] / max(cost['asked'], 1):.4f}",
        ]
        for cost in records.cost(run)
    ]
    header = ["Teammate", "Asked", "Fallbacks", "Tokens per pick", "Seconds per pick"]
    return [Table("Cost", header, rows)]


def games_table(log: Simulated, deck: Deck) -> Table:
    rows = [
        [
            outcome.teammate,
            str(outcome.people),
            f"{outcome.games:,}",
            with_interval(outcome.win_rate),
            with_interval(outcome.matched_turns),
            number(outcome.blind_picks),
        ]
        for outcome in log.outcomes
    ]
    header = ["Teammate", "People", "Games", "Win rate", "Matched turns", "Blind picks"]
    return Table(f"{log.log}: {deck.noun} games in {log.language}", header, rows)


def coverage(log: Simulated, deck: Deck) -> str:
    return (
        f"{log.log} covers {len(log.clues):,} clues: those of its {log.words:,} {deck.noun} "
        f"words that are legal and have picks by {log.fewest_people} or more people. Clues do "
        f"not follow the subject cards. Hands come from the {len(log.cards)} of "
        f"{len(deck.cards)} cards that people were offered. --json lists both."
    )


def fit_table(fit: Fit) -> Table:
    rows = [
        [
            f"{check.deck} {check.held_out}",
            f"{number(check.default_agreement)} -> {number(check.fitted_agreement)}",
            with_interval(check.gain, "+"),
            f"{number(check.default_share_of_ceiling)} -> {number(check.fitted_share_of_ceiling)}",
            f"{number(check.default_log_loss)} -> {number(check.fitted_log_loss)}",
        ]
        for check in fit.checks
    ]
    header = ["Held out", "Agreement", "Gain", "Share of ceiling", "Log loss"]
    return Table("Fitted on one half and scored on the other: default -> fitted", header, rows)
