"""Where each entry stands: by deck and language, then by letter or theme."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from matchme.game.text import unaccented
from matchme_embeddings.lexicon.index import language_of
from matchme_embeddings.training.labels import INDIRECT, LABELS, Entry

_HEADING = "# Model-labelled."


def files_for(entries: Sequence[Entry]) -> dict[str, str]:
    """The text of each file of a deck, by its path. Under a topic, the order stays as it is."""
    lines: dict[str, list[str]] = defaultdict(lambda: [_HEADING])
    topic = None
    for entry in sorted(entries, key=_order):
        file = lines[f"{entry.language}/{_file_of(entry)}.txt"]
        if entry.topic and (entry.language, entry.topic) != topic:
            file += ["", f"[{entry.topic}]"]
        topic = (entry.language, entry.topic)
        file.append(str(entry))
    return {path: "\n".join(file) + "\n" for path, file in lines.items()}


def refile(deck: str, entries: Sequence[Entry], folder: Path = LABELS) -> None:
    files = {folder / deck / path: text for path, text in files_for(entries).items()}
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8", newline="\n")
    for language in {entry.language for entry in entries}:
        for emptied in set((folder / deck / language).glob("*/*.txt")) - files.keys():
            emptied.unlink()


def _order(entry: Entry) -> tuple[str, str, str]:
    heading = entry.topic or entry.word
    return entry.language, unaccented(language_of(entry.language).key(heading)), heading


def _file_of(entry: Entry) -> str:
    if entry.theme:
        return f"{INDIRECT}/{entry.theme}"
    initial = _order(entry)[1][0]
    if not initial.isalpha():
        initial = "signs"
    elif not initial.isascii():
        initial = unicodedata.name(initial).split()[0].lower()
    return f"{'topics' if entry.topic else 'words'}/{initial}"
