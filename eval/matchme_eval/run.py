"""What `evaluate` returns."""

import os
from pathlib import Path

from matchme_eval.benchmark import saved
from matchme_eval.benchmark.running import Results
from matchme_eval.metrics.results import as_json
from matchme_eval.report import figures, outputs, page, publishing, records, tables, terminal
from matchme_eval.report.choices import Format, TableName
from matchme_eval.report.records import Record


class Run(Results):
    """The figures stand in `logs` and `means`. Each list of dicts makes a `pandas.DataFrame`."""

    def scores(self) -> list[Record]:
        """One for each log and teammate. A figure `x` comes with `x_low` and `x_high`."""
        return records.scores(self)

    def differences(self) -> list[Record]:
        """One for each log and pair of teammates."""
        return records.differences(self)

    def slices(self) -> list[Record]:
        """One for each slice and teammate."""
        return records.slices(self)

    def words(self) -> list[Record]:
        """One for each word and teammate."""
        return records.words(self)

    def rows(self) -> list[Record]:
        """One for each pick and teammate, with all its probabilities and its raw reply."""
        return list(saved.pick_rows(self.marked))

    def table(self, name: TableName = "scores", format: Format = "markdown") -> str:
        return publishing.table_text(self, name, format)

    def to_json(self, by_word: bool = False) -> str:
        return as_json(self, **({"words": self.words()} if by_word else {}))

    def save_rows(self, path: str | os.PathLike[str]) -> None:
        """As CSV, or JSON Lines for `.jsonl`. `compare` reads it."""
        outputs.check({"rows": Path(path)}, self._inputs)
        saved.write_pick_rows(Path(path), self.marked)

    def save_report(self, path: str | os.PathLike[str]) -> None:
        """One HTML page that needs no network."""
        outputs.check({"report": Path(path)}, self._inputs)
        page.write_report(Path(path), self)

    def save_tables(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Every table as Markdown, LaTeX and CSV."""
        return outputs.write_folder(
            Path(folder), publishing.table_files(self), publishing.TABLE_FILES
        )

    def save_figures(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Every figure of the report as SVG and PNG."""
        return outputs.write_folder(Path(folder), figures.figure_files(self), figures.FIGURE_FILES)

    @property
    def _inputs(self) -> list[Path]:
        return [marked.log.path for marked in self.marked if marked.log.path]

    def __repr__(self) -> str:
        return terminal.as_text(tables.run_tables(self), self.credits, self.warnings)

    def _repr_html_(self) -> str:
        return page.notebook_html(self)
