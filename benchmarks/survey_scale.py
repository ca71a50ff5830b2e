"""CPU time to make, join, answer and export a survey, small and large."""

import argparse
import tempfile
import time
from pathlib import Path

import psutil

from matchme.surveys import taking_part
from matchme.tables.storage.database import open_database
from matchme.tables.storage.picks import Pick, add_picks
from matchme.tables.storage.schema import survey_participants
from tests.api.clients import Client
from tests.decks import COLOR
from tests.servers import running_server
from tests.surveys.researcher import Researcher

PEOPLE = 20
WORDS_EACH = 40


def own_seconds(work):
    began = time.process_time()
    result = work()
    return time.process_time() - began, result


def server_seconds(server, work):
    process = psutil.Process(server.process.pid)
    began = sum(process.cpu_times()[:2])
    result = work()
    return sum(process.cpu_times()[:2]) - began, result


def add_answers(url, survey_id, words, count):
    """Straight into the database, as a million requests would take an hour."""
    engine, now = open_database(url), time.time()
    with engine.begin() as db:
        taking_part.join(db, survey_id, "first", None, True)
        first = db.execute(survey_participants.select()).mappings().first()
        for person in range(count // WORDS_EACH):
            row = {**first, "player": f"p{person}", "reserves_words": False}
            db.execute(survey_participants.insert(), row)
            shared = ("red", COLOR.card_ids, row["player"], True, survey_id)
            picks = (
                Pick("survey", "color", "en", words[n % len(words)], *shared, now + n, turn)
                for turn, n in enumerate(range(person, person + WORDS_EACH), 1)
            )
            add_picks(db, picks)
    engine.dispose()


def measure(folder, word_count, answer_count):
    researcher = Researcher(f"sqlite:///{folder}/games.db", folder)
    words = [f"word {n}" for n in range(word_count)]
    researcher.create()
    making, study = own_seconds(lambda: researcher.create(words, "--words-each", WORDS_EACH))
    add_answers(researcher.db, study.id, words, answer_count)
    exporting, _ = own_seconds(lambda: researcher.run("export", study.id, folder / "picks.csv"))
    with running_server(researcher.db) as server, Client(server) as researcher.client:
        study.join().finish()
        joining, people = server_seconds(server, lambda: [study.join() for _ in range(PEOPLE)])
        answering, _ = server_seconds(server, lambda: [person.finish() for person in people])
    print(
        f"{word_count:,} words, {answer_count:,} answers: make {making:.2f} s, "
        f"join {1000 * joining / PEOPLE:.0f} ms, "
        f"answer {1000 * answering / PEOPLE / WORDS_EACH:.1f} ms, export {exporting:.2f} s"
    )


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    for words, answers in [(40, 10_000), (100_000, 1_000_000)]:
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder), words, answers)


if __name__ == "__main__":
    main()
