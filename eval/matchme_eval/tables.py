"""Results as tables of text, laid out once for the terminal, Markdown and the report."""

from collections.abc import Sequence
from dataclasses import dataclass

from matchme.decks import load_deck
from matchme_eval.estimates import Estimate, Figure
from matchme_eval.learning import Fit
from matchme_eval.results import Difference, LogResult, Mean, Run
from matchme_eval.simulation import Simulated


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    """How many columns, from the left, hold names and not figures."""


def number(figure: Figure | float | None, sign: str = "") -> str:
    if figure is None:
        return "n/a"
    return f"{figure.value if isinstance(figure, Figure) else figure:{sign}.3f}"


def size(of: LogResult | Fit) -> str:
    counts = {"pick": of.picks, "word": of.words}
    return " of ".join(f"{n:,} {noun}{'' if n == 1 else 's'}" for noun, n in counts.items())


def with_interval(figure: Figure | None, sign: str = "") -> str:
    if figure is None or figure.interval is None:
        return number(figure, sign)
    low, high = figure.interval
    return f"{number(figure, sign)} [{low:{sign}.3f}, {high:{sign}.3f}]"


def run_tables(run: Run, details: bool) -> list[Table]:
    tables = [log_table(log) for log in run.logs]
    if details:
        tables += [slice_table(log) for log in run.logs if log.slices]
    tables.append(cost_table(run))
    if run.means[0].differences:
        tables.append(difference_table(run))
    if len(run.logs) > 1:
        tables.append(headline_table(run))
    return tables


def yardsticks(log: LogResult) -> dict[str, Estimate | None]:
    return {
        "Ceiling": log.ceiling,
        "Held-out ceiling": log.held_out_ceiling,
        "Two people": log.two_people,
        "Best single card": log.best_single_card,
        "Chance": log.chance,
    }


def log_table(log: LogResult) -> Table:
    rows = [
        [
            score.teammate,
            with_interval(score.agreement),
            with_interval(score.share_of_ceiling),
            *map(number, (score.top3, score.log_loss, score.calibration_error)),
        ]
        for score in log.teammates
    ]
    rows += [
        [name, with_interval(figure), "", "", "", ""] for name, figure in yardsticks(log).items()
    ]
    header = ["", "Agreement", "Share of ceiling", "Top 3", "Log loss", "Calib. error"]
    return Table(f"{log.log}: {size(log)}", header, rows)


def _logs_and_means(run: Run) -> list[tuple[str, LogResult | Mean]]:
    means = [(mean.name, mean) for mean in run.means if len(mean.logs) > 1]
    return [*((log.log, log) for log in run.logs), *means]


def headline_table(run: Run) -> Table:
    rows = [
        [
            name,
            standing.teammate,
            number(standing.agreement),
            number(result.ceiling),
            with_interval(standing.share_of_ceiling),
        ]
        for name, result in _logs_and_means(run)
        for standing in result.teammates
    ]
    return Table(
        "Summary", ["Log", "Teammate", "Agreement", "Ceiling", "Share of ceiling"], rows, 2
    )


def _verdict(gap: Difference) -> str:
    if not gap.agreement or not gap.agreement.interval:
        return "n/a"
    low, high = gap.agreement.interval
    return "better" if low > 0 else "worse" if high < 0 else "unclear"


def difference_table(run: Run) -> Table:
    rows = [
        [name, gap.teammate, gap.versus, with_interval(gap.agreement, "+"), _verdict(gap)]
        for name, result in _logs_and_means(run)
        for gap in result.differences
    ]
    header = ["Log", "Teammate", "Versus", "Agreement", "Verdict"]
    return Table("Paired differences", header, rows, 3)


def slice_table(log: LogResult) -> Table:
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
        for standing in part.teammates
    ]
    header = ["Slice", "Teammate", "Words", "Agreement", "Ceiling", "Share"]
    return Table(f"{log.log}: slices", header, rows, 2)


def cost_table(run: Run) -> Table:
    rows = []
    for scores in zip(*(log.teammates for log in run.logs), strict=True):
        costs = [score.cost for score in scores]
        asked = sum(cost.asked for cost in costs)
        rows.append(
            [
                scores[0].teammate,
                f"{asked:,}",
                f"{sum(cost.fallbacks for cost in costs):,}",
                f"{sum(cost.tokens for cost in costs) / asked:.0f}",
                f"{sum(cost.seconds for cost in costs) / asked:.4f}",
            ]
        )
    header = ["Teammate", "Asked", "Fallbacks", "Tokens per pick", "Seconds per pick"]
    return Table("Cost", header, rows)


def games_table(log: Simulated) -> Table:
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
    return Table(f"{log.log}: {load_deck(log.deck).noun} games", header, rows)


def coverage(log: Simulated) -> str:
    deck = load_deck(log.deck)
    return (
        f"{log.log} covers {len(log.clues):,} clues: those of its {log.words:,} {deck.noun} "
        f"words that are legal and have picks by {log.fewest_people} or more people. Clues do "
        f"not follow the subject cards. Hands come from the {len(log.cards)} of "
        f"{len(deck.cards)} cards that people were offered. --json lists both."
    )


def fit_table(fit: Fit) -> Table:
    rows = [
        [
            f"{load_deck(check.deck).noun} {check.held_out}",
            f"{number(check.default_agreement)} -> {number(check.fitted_agreement)}",
            with_interval(check.gain, "+"),
            f"{number(check.default_share_of_ceiling)} -> {number(check.fitted_share_of_ceiling)}",
            f"{number(check.default_log_loss)} -> {number(check.fitted_log_loss)}",
        ]
        for check in fit.checks
    ]
    header = ["Held out", "Agreement", "Gain", "Share of ceiling", "Log loss"]
    return Table("Fitted on one half and scored on the other: default -> fitted", header, rows)
