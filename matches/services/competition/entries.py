"""Who is in a competition, and with whom."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.errors import Problem, Refusal
from clubhouse.models import Member
from clubhouse.rules.names import fold
from clubhouse.services.members import require_committee, require_present
from matches.models import Card, CardEventKind, Competition, Entry, Event, Player, Stage
from matches.models.competitions import MOST_ENTRIES
from matches.models.sides import names_of, sides_of
from matches.rules.game import Status
from matches.services.competition.card_assignment import must_stay_in_a_group, save_roster
from matches.services.competition.entry_handicaps import look_up_handicaps
from matches.services.competition.roster import Roster, locked_roster

# Entry numbers must fit their column, however often people change their minds.
MOST_EVER_TAKEN = 30_000


def enter(*, competition_id: int, partners: Sequence[Member] = (), by: Member) -> bool:
    """A member enters themself, with any partners. It returns whether that changed anything."""
    with locked_roster(competition_id, joining=[member.pk for member in (by, *partners)]) as roster:
        competition = roster.competition
        if not competition.takes_entries:
            raise Refusal(_("Entries have closed. Ask the organiser."))
        members = list(dict.fromkeys([by, *partners]))
        if len(members) > 1 + competition.most_partners:
            raise Refusal(_("That is more partners than this competition has."))
        _add(roster, [Entry(member=member) for member in members])
        side = [entry for entry in roster.entries.values() if entry.member in members]
        if partners and len({entry.side for entry in side}) > 1:
            _make_partners(roster, side)
        has_changed = any(roster.changed(entry) for entry in side)
        save_roster(roster, by)
        return has_changed


def _make_partners(roster: Roster, side: Sequence[Entry]) -> None:
    for entry in side:
        if entry.pair:
            raise Refusal(_("%(name)s already has a partner. Ask the organiser.") % {"name": entry})
    pair = free_pair(roster)
    set_pairs(roster, {entry.number: pair for entry in side})


def add_entries(*, competition_id: int, drafts: Sequence[Entry], by: Member) -> int:
    """How many were new. A guest is known by name, so sending the form twice adds nobody twice."""
    require_committee(by)
    with locked_roster(competition_id, joining=[draft.member_id for draft in drafts if draft.member_id]) as roster:
        added = _add(roster, drafts)
        save_roster(roster, by)
        return added


def _add(roster: Roster, drafts: Sequence[Entry]) -> int:
    require_present(draft.member_id for draft in drafts)
    competition, before = roster.competition, len(roster.entries)
    present = {_identity(entry) for entry in roster.entries.values()}
    for draft in drafts:
        if _identity(draft) not in present:
            present.add(_identity(draft))
            competition.entries_taken += 1
            draft.competition, draft.number = competition, competition.entries_taken
            roster.entries[draft.number] = draft
    require_room(roster)
    return len(roster.entries) - before


def require_room(roster: Roster) -> None:
    """Call it once the new entries are in the roster."""
    if len(roster.entries) > MOST_ENTRIES or roster.competition.entries_taken > MOST_EVER_TAKEN:
        words = ngettext(
            "A competition can have %(count)s player at most.",
            "A competition can have %(count)s players at most.",
            MOST_ENTRIES,
        )
        raise Refusal(words % {"count": MOST_ENTRIES})


def _identity(entry: Entry) -> int | str:
    return entry.member_id or fold(entry.guest_name)


def remove_entry(*, competition_id: int, number: int, by: Member) -> None:
    with locked_roster(competition_id) as roster:
        take_out(roster, roster.entry(number), by)


def take_out(roster: Roster, entry: Entry, by: Member) -> None:
    """Call it under the roster's lock. It saves the roster."""
    if not by.is_committee and entry.member != by:
        raise PermissionDenied(_("Only the player and the committee can take an entry out."))
    if not by.is_committee and not roster.competition.takes_entries:
        raise Refusal(_("Entries have closed, so ask the organiser to take you out."))
    if reason := why_entry_must_stay(roster, entry):
        raise Refusal(reason)
    del roster.entries[entry.number]
    drop_lone_pairs(roster)
    save_roster(roster, by)
    entry.delete()


def why_entry_must_stay(roster: Roster, entry: Entry) -> str:
    """Blank if nothing is known to stop it being taken out."""
    if reason := roster.competition.kind.why_entry_must_stay(roster, entry):
        return reason
    if any(_ball_has_scores(roster, stage, entry) for stage, _card in roster.places_of(entry)):
        return must_stay_in_a_group(entry)
    return ""


def change_entry(
    *, competition_id: int, number: int, details: Mapping[str, Any], statuses: Mapping[int, Status], by: Member
) -> None:
    """`details` are values of the entry's own fields, and `statuses` are by round."""
    require_committee(by)
    with locked_roster(competition_id) as roster:
        entry = roster.entry(number)
        was_typed = entry.handicap_typed
        for name, value in details.items():
            setattr(entry, name, value)
        if was_typed and not entry.handicap_typed:
            entry.handicap = None
            look_up_handicaps([entry], roster.competition.rounds[0].played_on, own_system=roster.competition.own_system)
        for round_number, status in sorted(statuses.items()):
            _set_status_from(roster, roster.stage(round_number), entry, status, by)
        save_roster(roster, by)


def _set_status_from(roster: Roster, stage: Stage, entry: Entry, status: Status, by: Member) -> None:
    """A withdrawal or a disqualification can go on to the rounds that they have yet to play, as can undoing one."""
    if entry.number not in roster.seats[stage.number]:
        raise Refusal(_("%(name)s is in no group for round %(number)s.") % {"name": entry, "number": stage.number})
    carried_before = Status(roster.players[stage.number][entry.number].status).in_later_rounds
    _set_status(roster, stage, entry, status, by)
    if stage.abandoned or not roster.competition.kind.status_carries_to_later_rounds:
        return
    for later in roster.rounds_after(stage):
        player = roster.players[later.number].get(entry.number)
        if player is None or player.status != carried_before:
            continue
        is_playing_it = carried_before is Status.PLAYING and _ball_has_scores(roster, later, entry)
        if not is_playing_it:
            _set_status(roster, later, entry, status.in_later_rounds, by)


def _players_on_ball(card: Card, entry: Entry) -> list[Player]:
    return next(players for players in card.balls.values() if any(each.position == entry.number for each in players))


def _ball_has_scores(roster: Roster, stage: Stage, entry: Entry) -> bool:
    return any(player.has_scores for player in _players_on_ball(roster.card_of(entry, stage), entry))


def _set_status(roster: Roster, stage: Stage, entry: Entry, status: Status, by: Member) -> None:
    """An absence is one player's own. Any other status goes to everyone on the ball who is not absent."""
    card, player = roster.card_of(entry, stage), roster.players[stage.number][entry.number]
    if player.status == status:
        return
    is_coming_back = status == Status.PLAYING and player.status in Status.absences()
    if status in Status.absences() or is_coming_back:
        marked = [player]
    else:
        marked = [
            each for each in _players_on_ball(card, entry) if each is player or each.status not in Status.absences()
        ]
    for each in marked:
        each.status = status
    names = [each.name for each in marked]
    Event.objects.create(card=card, by=by, kind=CardEventKind.STATUS_MARKED, names=names, figures={"status": status})


def arrange_sides(*, competition_id: int, choices: Mapping[int, int | None], by: Member) -> None:
    """By entry number, each one's pair number, or whatever else the competition's kind makes sides from."""
    require_committee(by)
    with locked_roster(competition_id) as roster:
        still_entered = {number: choice for number, choice in choices.items() if number in roster.entries}
        roster.competition.kind.set_sides(roster, still_entered)
        save_roster(roster, by)


def set_pairs(roster: Roster, pairs: Mapping[int, int | None]) -> None:
    """`pairs` has a pair number, or None, by entry number. Someone who joins a pair goes to that pair's group."""
    newcomers = {number for number, pair in pairs.items() if roster.entries[number].pair != pair}
    for number in newcomers:
        roster.entries[number].pair = pairs[number]
    for pair, side in sides_of(roster.entries.values()).items():
        _check_side_size(pair, side, roster.competition.side_size)
        newcomers_last = sorted((entry.number for entry in side), key=lambda number: number in newcomers)
        for seats in roster.seats.values():
            groups = [seats[number] for number in newcomers_last if number in seats]
            if groups:
                seats.update(dict.fromkeys(newcomers_last, groups[0]))


def _check_side_size(pair: int, side: Sequence[Entry], size: int) -> None:
    if len(side) <= size:
        return
    words = ngettext(
        "Team %(pair)s would have %(count)s player, and the most is %(size)s: %(names)s.",
        "Team %(pair)s would have %(count)s players, and the most is %(size)s: %(names)s.",
        len(side),
    )
    values = {"pair": pair, "count": len(side), "size": size, "names": names_of(side)}
    raise Refusal(Problem(words % values, f"side_{side[-1].number}"))


def free_pair(roster: Roster) -> int:
    used = {entry.pair for entry in roster.entries.values()}
    return next(number for number in count(1) if number not in used)


def drop_lone_pairs(roster: Roster) -> None:
    for first, *partners in sides_of(roster.entries.values()).values():
        if not partners:
            first.pair = None


def names_changed(members: Sequence[Member]) -> None:
    """Redraw the boards and open cards that show them. This waits for the commit: members are always locked last."""
    showing: list[QuerySet[Competition] | QuerySet[Card]] = [
        Competition.objects.filter(entries__member__in=members),
        Card.objects.in_play().filter(players__member__in=members),
    ]
    rows = {(each.model, pk) for each in showing for pk in each.values_list("pk", flat=True)}

    def redraw() -> None:
        for model, pk in rows:
            model.objects.filter(pk=pk).update(version=F("version") + 1)

    transaction.on_commit(redraw)
