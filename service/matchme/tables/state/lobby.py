"""What a request does to a table's seats and settings, before, during and between its games."""

from collections.abc import Sequence
from dataclasses import replace

from matchme.game.errors import InvalidOptions
from matchme.game.options import MAX_SEATS, MIN_SEATS, check_seat_count
from matchme.game.text import MAX_NAME_LENGTH, clean_text
from matchme.tables import errors
from matchme.tables.state.draft import Draft
from matchme.tables.state.events import Configured, Opened, Rematched, Seated, Setup
from matchme.tables.state.seats import (
    Seat,
    SeatLink,
    Visitor,
    digest,
    distinct_name,
    new_game_id,
    with_bots,
)
from matchme.tables.state.table import Table

SEAT_LINK_SECONDS = 600

_LAST_VERSION_FOR_CHANGES = 500
"""The longest game takes under 200 events. Only these changes add more, and each is replayed."""


def first_seats(
    table_id: str, setup: Setup, host: Visitor, name: str, bots: int, open_seats: int
) -> tuple[Seat, ...]:
    _check_counts(bots, open_seats)
    check_seat_count(1 + open_seats + bots)
    name = clean_text(name, "name", MAX_NAME_LENGTH)
    # Alone with bots, a player may well be called "You".
    seat = host.seat(table_id, distinct_name(name, ()) if open_seats else name)
    return tuple(with_bots([seat, *[Seat("open")] * open_seats], setup.deck.language, bots))


def join(draft: Draft, visitor: Visitor, name: str, wait: bool) -> None:
    """The seat that they have, an open one, or if they will `wait`, one in the next game."""
    name = clean_text(name, "name", MAX_NAME_LENGTH)
    if _welcome_back(draft, visitor):
        return
    table = draft.table
    everyone = (*table.seats, *table.waiting)
    seat = visitor.seat(table.opened.table_id, distinct_name(name, everyone))
    if free := next((other for other in table.seats if other.kind == "open"), None):
        _check_length(table)
        _seat(draft, _replaced(table.seats, table.seats.index(free), seat), table.waiting)
    elif not wait:
        raise errors.TableFull("Every seat is taken, but you are welcome to watch.")
    elif sum(other.is_member for other in everyone) >= MAX_SEATS:
        raise errors.TableFull("Every seat in the next game is taken too.", reason="next_game")
    else:
        _check_length(table)
        _seat(draft, table.seats, (*table.waiting, seat))
    draft.newcomers.append(visitor)


def find_seat(draft: Draft, visitor: Visitor) -> None:
    if not _welcome_back(draft, visitor):
        raise errors.NoSeat("You have no seat at this table.")


def start(draft: Draft, token: str, bots: int | None) -> None:
    """With whoever came and this many bots; by default, with a bot in each open seat."""
    table = draft.table
    table.viewer(token)
    if table.game is not None:
        return
    _check_host(table, token)
    if bots is None:
        seats = [Seat("bot") if seat.kind == "open" else seat for seat in table.seats]
    else:
        _check_counts(bots)
        seats = [seat for seat in table.seats if seat.kind != "open"]
        check_seat_count(sum(seat.is_member for seat in seats) + bots)
    _seat(draft, with_bots(seats, table.deck.language, bots), table.waiting)


def set_stand_in(draft: Draft, token: str, number: int, stand_in: bool) -> None:
    table = draft.table
    asker = table.seat_of(token)
    if not 0 <= number < len(table.seats) or table.seats[number].kind != "person":
        raise errors.UnknownSeat("No person has that seat.")
    seat = table.seats[number]
    if not stand_in and asker != number:
        sentence = f"Only {seat.name} can take this seat back."
        raise errors.NotAllowed(sentence, reason="take_back", name=seat.name)
    if stand_in and not seat.stand_in:
        _check_length(table)
    _swap(draft, seat, replace(seat, stand_in=stand_in))


def vacate(draft: Draft, token: str, number: int) -> None:
    """Leave one's own seat, or as the host, remove anyone."""
    table = _current(draft)
    if table.seat_of(token) != number:
        _check_host(table, token)
    if not 0 <= number < len(table.seats):
        raise errors.UnknownSeat("No person has that seat.")
    seat = table.seats[number]
    gone = replace(seat, token_hashes=(), link=None, left=True, stand_in=seat.kind == "person")
    _swap(draft, seat, gone if table.game else Seat("open"))


def stop_waiting(draft: Draft, token: str, place: int) -> None:
    """Give up one's own place in the next game, or as the host, take anyone's."""
    table = _current(draft)
    if table.viewer(token).waiting_place != place:
        _check_host(table, token)
    if not 0 <= place < len(table.waiting):
        raise errors.UnknownSeat("No person has that seat.")
    _seat(draft, table.seats, (*table.waiting[:place], *table.waiting[place + 1 :]))


def configure(draft: Draft, token: str, setup: Setup, bots: int | None) -> None:
    """In the lobby for this game, and after the reveal for the next."""
    table = _current(draft)
    _check_host(table, token)
    if table.game and not table.finished:
        raise errors.NotFinished("Options change between games.", reason="options")
    _check_length(table)
    if bots is not None:
        _check_counts(bots)
        people = [s for s in (*table.seats, *table.waiting) if s.is_member or s.kind == "open"]
        check_seat_count(len(people) + bots)
    if table.game is None:
        if setup != table.setup:
            draft.add(Configured(setup))
        _seat(draft, with_bots(table.seats, setup.deck.language, bots), table.waiting)
    elif Configured(setup, bots) != table.next_setup:
        draft.add(Configured(setup, bots))


def offer_seat_link(draft: Draft, token: str, code: str) -> None:
    table = _current(draft)
    seat = table.seats[table.seat_of(token)]
    _check_length(table)
    link = SeatLink(digest("link", code), draft.now + SEAT_LINK_SECONDS)
    _swap(draft, seat, replace(seat, link=link))


def claim_seat_link(draft: Draft, code: str, token: str) -> None:
    """From now on the seat answers to this token alone."""
    code_hash = digest("link", code)
    for seat in _current(draft).seats:
        if seat.link and seat.link.code_hash == code_hash and draft.now < seat.link.expires_at:
            moved = replace(seat, token_hashes=(digest("token", token),), link=None)
            return _swap(draft, seat, moved)
    raise errors.BadSeatLink("This link has been used or has expired. Ask for a new one.")


def forget(draft: Draft, seat_key: str) -> None:
    table = _current(draft)
    for seat in (*table.seats, *table.waiting):
        if seat.key == seat_key:
            _swap(draft, seat, replace(seat, key=None, forgotten=True))


def rematch(draft: Draft, token: str) -> None:
    """Open the table's next game. Whoever asks is back; others keep their stand-ins."""
    table = draft.table
    table.viewer(token)
    if table.rematch:
        return
    # Those who wait need not wait for people who have all left.
    asker = table.seat_of(token) if any(seat.is_member for seat in table.seats) else None
    if table.game is None or not table.finished:
        raise errors.NotFinished("Finish this game before the rematch.")
    plan = table.next_setup or Configured(_without_daily_hand(table))
    present = [replace(s, stand_in=s.stand_in and n != asker) for n, s in enumerate(table.seats)]
    drawn = [subject.number for subject in table.game.deal.pile[: table.game.drawn]]
    is_same_deck = plan.setup.deck.id == table.deck.id
    opened = Opened(
        setup=plan.setup,
        seats=tuple(_next_seats(present, table.waiting, plan)),
        table_id=table.opened.table_id,
        number=table.opened.number + 1,
        seen=_last_of_each([*table.opened.seen, *drawn]) if is_same_deck else (),
    )
    following = Draft(new_game_id(), None, draft.now)
    following.open(opened)
    draft.rematch = following
    draft.add(Rematched(following.game_id))


def _next_seats(seats: Sequence[Seat], waiting: Sequence[Seat], plan: Configured) -> list[Seat]:
    """Each who waits gets a seat that was left, or else a bot's, or else a new one."""
    following = list(seats)
    for newcomer in waiting:
        free = [number for number, seat in enumerate(following) if seat.left]
        bots = [number for number, seat in enumerate(following) if seat.kind == "bot"]
        place = (free or bots[::-1] or [len(following)])[0]
        following = _replaced(following, place, newcomer)
    following = [replace(seat, forgotten=False) for seat in following if not seat.left]
    people = [seat for seat in following if seat.is_member]
    if len(people) > 1:
        # Whoever played alone as "You" has company now.
        following = [
            replace(seat, name=distinct_name(seat.name, [p for p in people if p is not seat]))
            if seat.is_member
            else seat
            for seat in following
        ]
    wanted = len(following) - len(people) if plan.bots is None else plan.bots
    count = min(max(wanted, MIN_SEATS - len(people)), MAX_SEATS - len(people))
    return with_bots(following, plan.setup.deck.language, count)


def _without_daily_hand(table: Table) -> Setup:
    """A daily game is followed by an ordinary one."""
    setup = table.setup
    if table.opened.daily is None:
        return setup
    options = replace(setup.options, removed=None, clue_mode=setup.deck.clue_mode)
    return replace(setup, options=options)


def _welcome_back(draft: Draft, visitor: Visitor) -> bool:
    """Whether the visitor belongs to the table already. If so, their token now works."""
    table = _current(draft)
    theirs = visitor.seat(table.opened.table_id, "")
    [token_hash] = theirs.token_hashes
    for seat in (*table.seats, *table.waiting):
        if token_hash in seat.token_hashes:
            return True
        if seat.is_member and theirs.key and seat.key == theirs.key:
            _swap(draft, seat, replace(seat, token_hashes=(*seat.token_hashes, token_hash)))
            return True
    return False


def _current(draft: Draft) -> Table:
    """The next game took its seats from this one, so a change made here now would be lost."""
    if draft.table.rematch:
        raise errors.Superseded
    return draft.table


def _swap(draft: Draft, old: Seat, new: Seat) -> None:
    seats, waiting = (
        [new if seat is old else seat for seat in group]
        for group in (draft.table.seats, draft.table.waiting)
    )
    _seat(draft, seats, waiting)


def _seat(draft: Draft, seats: Sequence[Seat], waiting: Sequence[Seat]) -> None:
    seated = Seated(tuple(seats), tuple(waiting))
    if seated != Seated(draft.table.seats, draft.table.waiting):
        draft.add(seated)
        draft.deal_if_full()


def _replaced(seats: Sequence[Seat], number: int, seat: Seat) -> list[Seat]:
    return [*seats[:number], seat, *seats[number + 1 :]]


def _check_host(table: Table, token: str) -> None:
    if table.seat_of(token) != table.host:
        name = table.seats[table.host].name
        raise errors.NotAllowed(f"Only the host, {name}, can do that.", reason="host", name=name)


def _check_counts(*counts: int) -> None:
    if not all(0 <= count <= MAX_SEATS for count in counts):
        sentence = f"Ask for 0 to {MAX_SEATS - 1} bots or open seats."
        raise InvalidOptions(sentence, reason="bots", most=MAX_SEATS - 1)


def _check_length(table: Table) -> None:
    if table.version > _LAST_VERSION_FOR_CHANGES:
        raise errors.TooManyHandovers("Seats and options have changed too often in this game.")


def _last_of_each(numbers: Sequence[int]) -> tuple[int, ...]:
    return tuple(reversed(dict.fromkeys(reversed(numbers))))
