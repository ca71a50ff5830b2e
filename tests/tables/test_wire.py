from random import Random

from hypothesis import given
from hypothesis import strategies as st

from matchme.decks import load_deck
from matchme.game.actions import Say
from matchme.game.options import agree_options
from matchme.tables.state.events import Opened, read_event, write_event
from matchme.tables.state.seats import Seat, person_seat
from matchme.tables.state.table import Draft
from matchme.tables.wire import JsonSnapshot


@given(st.sampled_from(["color", "shape"]), st.sampled_from(["think", "select"]), st.integers())
def test_reused_parts_and_stored_events_give_the_views_of_a_fresh_build(deck, clue_mode, seed):
    rng, draft = Random(seed), Draft("game", None)
    seats = (person_seat("Ann", "token", None, ()), Seat("open"), Seat("open"))
    draft.open(
        Opened(agree_options(load_deck(deck), clue_mode=clue_mode), "default", False, seats, "next")
    )
    snapshot = JsonSnapshot(draft.table)
    while not draft.table.rematched:
        if draft.table.game is None:
            draft.join("Bo", "another token", None)
        elif draft.table.finished:
            draft.link_rematch()
        elif rng.random() < 0.1:
            draft.set_stand_in("token", 0, rng.random() < 0.5)
        elif actions := draft.table.game.legal_actions(seat := rng.randrange(3)):
            action = rng.choice(actions)
            draft.move(seat, Say(action.turn, " é ") if action == Say(action.turn, "") else action)
        # Several changes can be saved together, and not everyone looks at every version.
        if rng.random() < 0.6 or draft.table.finished:
            snapshot = JsonSnapshot(draft.table, snapshot)
            for viewer in rng.sample([None, 0, 1, 2], 3):
                assert snapshot.json(viewer) == JsonSnapshot(draft.table).json(viewer)
    replayed = Draft("game", None)
    for event in draft.events:
        replayed.add(read_event(write_event(event)))
    assert replayed.table == draft.table
