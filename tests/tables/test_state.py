"""Whatever is asked of a table, in any order, it stays whole and can be read back."""

from contextlib import suppress
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from matchme.game.actions import Say
from matchme.game.errors import Refusal
from matchme.game.options import agree_options
from matchme.game.text import skeleton
from matchme.tables.state import lobby
from matchme.tables.state.decks import deck_hash, read_deck, write_deck
from matchme.tables.state.draft import Draft
from matchme.tables.state.events import Opened, Setup, read_event, write_event
from matchme.tables.state.seats import Visitor
from matchme.tables.state.snapshot import Snapshot
from matchme.tables.state.table import replay
from tests.decks import COLOR, SHAPE, SODA

DECKS = {deck_hash(deck): deck for deck in (COLOR, SHAPE, SODA)}


def ask_anything(draft, visitors, rng):
    visitor, number = rng.choice(visitors), rng.randrange(-1, 7)
    token, deck = visitor.token("table"), rng.choice([COLOR, SHAPE, SODA])
    bots = rng.choice([None, None, 0, 1, 5])
    rng.choice(
        [
            lambda: lobby.join(draft, visitor, rng.choice(["Bo", "Ada", "You"]), wait=True),
            lambda: lobby.join(draft, visitor, "Bruno", wait=True),
            lambda: lobby.start(draft, token, bots),
            lambda: lobby.set_stand_in(draft, token, number, rng.random() < 0.5),
            lambda: lobby.vacate(draft, token, number),
            lambda: lobby.stop_waiting(draft, token, number),
            lambda: lobby.configure(draft, token, Setup(deck, agree_options(deck)), bots),
            lambda: lobby.forget(draft, visitor.seat_key("table")),
            lambda: lobby.rematch(draft, token),
        ]
    )()


def play_a_little(draft, rng):
    for _ in range(rng.randrange(8)):
        game, seat = draft.table.game, rng.randrange(len(draft.table.seats))
        if actions := game and game.legal_actions(seat):
            action = rng.choice(actions)
            draft.move(seat, Say(action.turn, " é ") if action == Say(action.turn, "") else action)


@given(st.sampled_from([COLOR, SHAPE, SODA]), st.integers(0, 3), st.integers())
def test_any_requests_leave_a_sound_table_that_its_events_rebuild(deck, open_seats, seed):
    rng, setup = Random(seed), Setup(deck, agree_options(deck))
    visitors = [Visitor(f"the key of visitor {number}") for number in range(8)]
    draft = Draft("table", None, 1)
    seats = lobby.first_seats("table", setup, visitors[0], "You", 2, open_seats)
    draft.open(Opened(setup, seats, "table"))
    for _ in range(150):
        before = draft.table
        try:
            ask_anything(draft, visitors, rng)
        except Refusal:
            assert draft.table is before
        play_a_little(draft, rng)
        table = draft.table
        names = [skeleton(seat.name) for seat in (*table.seats, *table.waiting) if seat.name]
        assert 2 <= len(table.seats) <= 6 and len(set(names)) == len(names)
        assert "you" not in names or sum(seat.kind == "person" for seat in table.seats) == 1
        if draft.rematch:
            check_replay(draft, visitors)
            stayed = [seat for seat in (*table.seats, *table.waiting) if seat.is_member]
            draft = draft.rematch
            seated = [seat for seat in draft.table.seats if seat.is_member]
            assert {s.token_hashes for s in stayed} == {s.token_hashes for s in seated}
    check_replay(draft, visitors)


def check_replay(draft, visitors):
    stored = [read_event(write_event(event), DECKS.get) for event in draft.events]
    replayed = replay(draft.game_id, stored)
    assert replayed == draft.table
    for token in (None, *(visitor.token("table") for visitor in visitors)):
        with suppress(Refusal):
            assert Snapshot(replayed).view(token) == Snapshot(draft.table).view(token)


@given(st.sampled_from([COLOR, SHAPE, SODA]))
def test_a_stored_deck_is_read_back_whole(deck):
    stored = read_deck(write_deck(deck))
    assert (stored.cards, stored.subjects) == (deck.cards, deck.subjects)
    assert stored.language is deck.language and deck_hash(stored) == deck_hash(deck)
