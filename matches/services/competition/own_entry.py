"""A member takes their own entry out, and perhaps puts it back.

Taking it out deletes it, and gives a `FormerEntry` for the caller to keep. Putting it back restores as much of that as
has not since been given to someone else.
"""

from decimal import Decimal
from typing import TypedDict

from django.utils.translation import gettext as _

from clubhouse.errors import Refusal
from clubhouse.models import Member, Tee
from matches.models import Card, Entry, Stage
from matches.models.sides import sides_of
from matches.services.competition.card_assignment import save_roster
from matches.services.competition.entries import free_pair, require_room, set_pairs, take_out
from matches.services.competition.roster import Roster, locked_roster


class FormerPlace(TypedDict):
    """`stage` is the round's id, and `others` has the entry numbers of the rest of the group."""

    stage: int
    group: int
    others: list[int]
    status: str


class FormerEntry(TypedDict):
    """Plain values, so that it can be kept as JSON. `created` tells its competition from another with the same id."""

    created: str
    number: int
    tee: int | None
    team: int | None
    pair: int | None
    partners: list[int]
    typed_handicap: str | None
    printed: bool
    printed_handicap: str | None
    places: list[FormerPlace]


def take_own_entry_out(*, competition_id: int, by: Member) -> FormerEntry | None:
    """None where they were not entered."""
    with locked_roster(competition_id) as roster:
        entry = _entry_of(by, roster)
        if entry is None:
            return None
        former = _as_it_is(roster, entry)
        take_out(roster, entry, by)
        return former


def _entry_of(member: Member, roster: Roster) -> Entry | None:
    return next((entry for entry in roster.entries.values() if entry.member_id == member.pk), None)


def _as_it_is(roster: Roster, entry: Entry) -> FormerEntry:
    places = []
    for stage in roster.competition.rounds:
        if player := roster.players[stage.number].get(entry.number):
            card = roster.card_of(entry, stage)
            others = [each.position for each in card.group if each is not player]
            places.append(FormerPlace(stage=stage.pk, group=card.number, others=others, status=player.status))
    return FormerEntry(
        created=roster.competition.created_at.isoformat(),
        number=entry.number,
        tee=entry.tee_id,
        team=entry.team,
        pair=entry.pair,
        partners=[each.number for each in roster.partners_of(entry)],
        typed_handicap=str(entry.handicap) if entry.handicap_typed else None,
        printed=entry.printed,
        printed_handicap=None if entry.printed_handicap is None else str(entry.printed_handicap),
        places=places,
    )


def put_entry_back(*, competition_id: int, former: FormerEntry, by: Member) -> Roster | None:
    """The roster as it then is, or None where they are entered already.

    The entry has its old number, so it keeps its turn in the order of entry, and a printed card can be right again.
    """
    with locked_roster(competition_id) as roster:
        competition = roster.competition
        if _entry_of(by, roster):
            return None
        if not competition.takes_entries:
            raise Refusal(_("Entries have closed, so your entry cannot be put back. Ask the organiser."))
        if former["number"] in roster.entries or former["number"] > competition.entries_taken:
            # The club has been restored from a backup since.
            raise Refusal(_("That entry can no longer be put back. Enter again."))
        entry = roster.entries[former["number"]] = _restored(roster, former, by)
        require_room(roster)
        _rejoin_partners(roster, entry, former)
        places = {place["stage"]: place for place in former["places"]}
        for stage in competition.rounds:
            if not entry.pair and stage.pk in places and _is_still_free(roster, stage, places[stage.pk]):
                roster.seats[stage.number][entry.number] = places[stage.pk]["group"]
        save_roster(roster, by)
        for stage in competition.rounds:
            player = roster.players[stage.number].get(entry.number)
            if player and stage.pk in places and places[stage.pk]["status"]:
                # What the committee marked them as is not theirs to clear.
                player.status = places[stage.pk]["status"]
                player.save(update_fields=["status"])
        return roster


def _restored(roster: Roster, former: FormerEntry, member: Member) -> Entry:
    return Entry(
        competition=roster.competition,
        number=former["number"],
        member=member,
        tee=Tee.objects.filter(pk=former["tee"]).first() if former["tee"] else None,
        team=former["team"],
        handicap=_decimal(former["typed_handicap"]),
        handicap_typed=former["typed_handicap"] is not None,
        printed=former["printed"],
        printed_handicap=_decimal(former["printed_handicap"]),
    )


def _decimal(text: str | None) -> Decimal | None:
    return None if text is None else Decimal(text)


def _rejoin_partners(roster: Roster, entry: Entry, former: FormerEntry) -> None:
    """Partners play together, so this also puts the entry in their group, wherever that now is."""
    for side in sides_of(roster.entries.values()).values():
        if any(each.number in former["partners"] for each in side) and _has_room(roster, side):
            first = side[0]
            if not first.pair:
                is_taken = any(each.pair == former["pair"] for each in roster.entries.values())
                first.pair = free_pair(roster) if is_taken else former["pair"]
            set_pairs(roster, {entry.number: first.pair})
            return


def _has_room(roster: Roster, side: list[Entry]) -> bool:
    competition = roster.competition
    drawn_in = [stage for stage in competition.rounds if side[0].number in roster.seats[stage.number]]
    return len(side) <= competition.most_partners and all(
        len(roster.card_of(side[0], stage).group) < competition.kind.largest_group(competition, stage)
        for stage in drawn_in
    )


def _is_still_free(roster: Roster, stage: Stage, place: FormerPlace) -> bool:
    """Nobody has filled the gap, and it is the same group, not a new draw's that has the same number."""
    card = roster.cards[stage.number].get(place["group"])
    if card is None or len(card.group) > len(place["others"]):
        return False
    if place["others"]:
        return any(player.position in place["others"] for player in card.group)
    return not any(_start_together(card, other) for other in roster.groups(stage))


def _start_together(one: Card, other: Card) -> bool:
    return one.tee_time is not None and (one.tee_time, one.starting_hole) == (other.tee_time, other.starting_hole)
