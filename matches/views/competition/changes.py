"""What an organiser's action did to a competition, in words. Each sentence comes from comparing before with after."""

from collections import defaultdict
from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from clubhouse.wording.dates import clock_time, day_name
from clubhouse.wording.lists import all_of, with_commas
from matches.models import Competition, Entry, Stage
from matches.models.sides import names_of, sides_of
from matches.rules.allowances import clubs_own_percent
from matches.rules.game import Pairing, Status
from matches.rules.teams import AWAY, HOME
from matches.services.competition.roster import Roster
from matches.services.competition.snapshots import CompetitionSnapshot, entries_in_both
from matches.views.competition.handicap_changes import new_handicaps_in_words, new_strokes_in_words
from matches.working.entries import MOST_NAMED, in_round, players_in_words
from matches.working.own_systems import own_system_sentence
from matches.working.play import STATUSES_IN_A_SENTENCE

# Each is an item in a list of what has changed.
_SETTINGS = {
    "name": gettext_lazy("the name"),
    "team_names": gettext_lazy("the teams' names"),
    "side_size": gettext_lazy("the size of a team"),
    "handicap_limit": gettext_lazy("the handicap limit"),
    "division_tops": gettext_lazy("the divisions"),
    "prizes": gettext_lazy("the number of prizes"),
}
_NEW_PAIRINGS = {
    Pairing.SINGLES: gettext_lazy("The matches are now singles."),
    Pairing.BETTERBALL: gettext_lazy("The matches are now pairs, better-ball."),
    Pairing.FOURSOMES: gettext_lazy("The matches are now foursomes (2-ball)."),
    Pairing.GREENSOMES: gettext_lazy("The matches are now greensomes."),
    Pairing.ADDITIVE: gettext_lazy("The matches are now pairs, scores added."),
    Pairing.SCRAMBLE: gettext_lazy("The matches are now scramble."),
}


def changes_in_words(before: CompetitionSnapshot, after: CompetitionSnapshot) -> list[str]:
    """Empty where nothing changed."""
    return [
        *_settings(before, after),
        *_rounds(before, after),
        *_entries_taken_out(before, after),
        *new_handicaps_in_words(before, after),
        *_details(before, after),
        *_sides(before, after),
        *_statuses(before, after),
        *_groups(before, after),
        *new_strokes_in_words(before, after),
        *_consequences(before, after),
    ]


def draw_in_words(before: CompetitionSnapshot, after: CompetitionSnapshot, stage: Stage) -> list[str]:
    roster, kind = after.roster, after.competition.kind
    sentences = [kind.draw_made(len(roster.groups(stage)))]
    undrawn = roster.undrawn(stage)
    out_of_competition = kind.left_out_of_draw(roster, stage)
    reserves = [entry for entry in undrawn if kind.has_reserves and entry not in out_of_competition]
    left_out = [entry for entry in undrawn if entry not in reserves]
    if reserves:
        sentences.append(_("In reserve: %(names)s.") % {"names": players_in_words(reserves)})
    if left_out:
        sentences.append(_("Left out, as out of the competition: %(names)s.") % {"names": players_in_words(left_out)})
    return [*sentences, *_sides(before, after), *_consequences(before, after)]


def _settings(before: CompetitionSnapshot, after: CompetitionSnapshot) -> Iterator[str]:
    was, now = before.competition, after.competition
    if new_terms := now.kind.new_terms_in_words(was, now):
        yield new_terms
    elif was.allowance != now.allowance:
        if now.allowance is None and clubs_own_percent(now.terms) is not None:
            yield _("The allowance is the club's own.")
        elif now.allowance is None:
            yield _("The allowance is the recommended one.")
        else:
            yield _("The allowance is set at %(percent)s%%.") % {"percent": now.allowance}
    if was.policy != now.policy:
        yield own_system_sentence(now.own_system)
    changed = [words for name, words in _SETTINGS.items() if getattr(was, name) != getattr(now, name)]
    if changed:
        yield _("Changed %(settings)s.") % {"settings": all_of(changed)}
    if was.counts_for_handicaps != now.counts_for_handicaps:
        if now.counts_for_handicaps:
            yield _("The rounds will count for handicaps when it closes.")
        else:
            yield _("The rounds will not count for handicaps.")
    if was.entries_open != now.entries_open:
        if now.takes_entries:
            yield _("Members can enter themselves.")
        elif now.entries_open:
            yield _("Members still cannot enter themselves, because play has started.")
        else:
            yield _("Members cannot enter themselves.")


def _rounds(before: CompetitionSnapshot, after: CompetitionSnapshot) -> Iterator[str]:
    earlier, later = before.competition.rounds, after.competition.rounds
    for stage in earlier[len(later) :]:
        yield _("Round %(number)s is removed.") % {"number": stage.number}
    for stage in later[len(earlier) :]:
        yield _("Round %(number)s is added, on %(day)s.") % {"number": stage.number, "day": day_name(stage.played_on)}
    for was, now in zip(earlier, later, strict=False):
        for sentence in _round(was, now, after.competition):
            yield in_round(sentence, now)
    if before.competition.started_at and not after.competition.started_at:
        yield _("Handicaps follow the members' records again until play starts.")


def _round(was: Stage, now: Stage, competition: Competition) -> Iterator[str]:
    if was.played_on != now.played_on:
        yield _("The date is now %(day)s.") % {"day": day_name(now.played_on)}
    if was.tee != now.tee:
        yield _("The tee is now %(tee)s.") % {"tee": now.tee}
    women_share_the_tee = was.womens_tee == was.tee and now.womens_tee == now.tee
    if was.womens_tee != now.womens_tee and not women_share_the_tee:
        yield _("The women's tee is now %(tee)s.") % {"tee": now.womens_tee}
    if was.part != now.part:
        yield _("Changed which holes are played.")
    if competition.kind.each_round_has_its_pairing and was.pairing != now.pairing:
        yield str(_NEW_PAIRINGS[Pairing(now.pairing)])
    if was.abandoned != now.abandoned:
        yield _("The round is left out of the result.") if now.abandoned else _("The round counts in the result.")


def _entries_taken_out(before: CompetitionSnapshot, after: CompetitionSnapshot) -> Iterator[str]:
    earlier, later = before.roster.entries, after.roster.entries
    for number, entry in earlier.items():
        if number not in later:
            yield _("%(name)s's entry is taken out.") % {"name": entry}


def _details(before: CompetitionSnapshot, after: CompetitionSnapshot) -> Iterator[str]:
    for was, now in entries_in_both(before, after):
        if was.guest_name != now.guest_name:
            yield _("%(was)s is now called %(name)s.") % {"was": was, "name": now}
        if was.tee_id != now.tee_id:
            yield _tee(now, after.roster)


def _tee(entry: Entry, roster: Roster) -> str:
    if entry.tee is None:
        return _("%(name)s plays from the round's own tee.") % {"name": entry}
    on_cards = [players[entry.number] for players in roster.players.values() if entry.number in players]
    values = {"name": entry, "tee": entry.tee}
    if on_cards and all(player.tee_id != entry.tee_id for player in on_cards):
        return _("%(name)s stays on the round's own tee, because %(tee)s fits no round that they are in.") % values
    return _("%(name)s plays from %(tee)s.") % values


def _sides(before: CompetitionSnapshot, after: CompetitionSnapshot) -> list[str]:
    return [*_teams(before, after), *_partners(before, after)]


def _teams(before: CompetitionSnapshot, after: CompetitionSnapshot) -> Iterator[str]:
    changed = [now for was, now in entries_in_both(before, after) if was.team != now.team]
    for team in (HOME, AWAY):
        if joined := [entry for entry in changed if entry.team == team]:
            values = {"team": after.competition.team_names[team], "names": players_in_words(joined)}
            yield _("Now playing for %(team)s: %(names)s.") % values
    if in_no_team := [entry for entry in changed if entry.team is None]:
        yield _("Now in no team: %(names)s.") % {"names": players_in_words(in_no_team)}


def _partners(before: CompetitionSnapshot, after: CompetitionSnapshot) -> Iterator[str]:
    both = entries_in_both(before, after)
    earlier, later = sides_of(before.roster.entries.values()), sides_of(after.roster.entries.values())
    changed = [now for was, now in both if earlier[was.side] != later[now.side]]
    changed_sides = [later[side] for side in dict.fromkeys(entry.side for entry in changed)]
    new_pairs = [side for side in changed_sides if len(side) > 1]
    alone = [side[0] for side in changed_sides if len(side) == 1]
    if len(new_pairs) > MOST_NAMED:
        count = sum(len(side) for side in new_pairs)
        words = ngettext("%(count)s player has new partners.", "%(count)s players have new partners.", count)
        yield words % {"count": count}
    elif new_pairs:
        yield _("Now partners: %(sides)s.") % {"sides": with_commas(names_of(side) for side in new_pairs)}
    if alone:
        yield _("Now with no partner: %(names)s.") % {"names": players_in_words(alone)}
    if not changed and any(was.pair != now.pair for was, now in both):
        yield _("The team numbers are saved, and nobody's partner changed.")


def _statuses(before: CompetitionSnapshot, after: CompetitionSnapshot) -> Iterator[str]:
    for stage in after.competition.rounds:
        for status, entries in _newly_marked(before.roster, after.roster, stage).items():
            values = {"names": players_in_words(entries), "status": STATUSES_IN_A_SENTENCE[status]}
            yield in_round(_("Marked %(names)s as %(status)s.") % values, stage)
            if status is Status.WITHDRAWN:
                yield from after.competition.kind.advice_after_withdrawal(after.roster, stage, entries)


def _newly_marked(before: Roster, after: Roster, stage: Stage) -> dict[Status, list[Entry]]:
    earlier = before.players[stage.number]
    marked = defaultdict(list)
    for number, player in after.players[stage.number].items():
        status_before = earlier[number].status if number in earlier else Status.PLAYING
        if player.status != status_before:
            marked[Status(player.status)].append(after.entries[number])
    return marked


def _groups(before: CompetitionSnapshot, after: CompetitionSnapshot) -> Iterator[str]:
    for stage in after.competition.rounds:
        for sentence in (
            *_moves(before, after, stage),
            *_starts(before, after, stage),
            *_reopened(before, after, stage),
        ):
            yield in_round(sentence, stage)


def _moves(before: CompetitionSnapshot, after: CompetitionSnapshot, stage: Stage) -> Iterator[str]:
    earlier, later = before.roster.seats[stage.number], after.roster.seats[stage.number]
    changed = [each for number, each in after.roster.entries.items() if earlier.get(number) != later.get(number)]
    moved = [each for each in changed if each.number in later]
    if len(moved) > MOST_NAMED:
        words = ngettext("%(count)s player has a new group.", "%(count)s players have a new group.", len(moved))
        yield words % {"count": len(moved)}
    else:
        for entry in moved:
            yield after.competition.kind.now_in_group % {"name": entry, "number": later[entry.number]}
    with_scores = [each for each in moved if after.roster.players[stage.number][each.number].has_scores]
    if with_scores:
        yield _("The scores of %(names)s went with them.") % {"names": players_in_words(with_scores)}
    if unseated := [each for each in changed if each.number not in later]:
        yield _("Now in no group: %(names)s.") % {"names": players_in_words(unseated)}


def _starts(before: CompetitionSnapshot, after: CompetitionSnapshot, stage: Stage) -> Iterator[str]:
    """A new group's start is news too, if it has a time."""
    earlier = {card.number: (card.tee_time, card.starting_hole) for card in before.roster.groups(stage)}
    changed = [
        card
        for card in after.roster.groups(stage)
        if earlier.get(card.number, (None, card.starting_hole)) != (card.tee_time, card.starting_hole)
    ]
    if len(changed) > MOST_NAMED:
        yield ngettext(
            "%(count)s card has a new tee time or starting hole.",
            "%(count)s cards have a new tee time or starting hole.",
            len(changed),
        ) % {"count": len(changed)}
        return
    for card in changed:
        values = {"group": after.competition.kind.numbered_group % {"number": card.number}, "hole": card.starting_hole}
        if card.tee_time:
            yield _("%(group)s starts at %(time)s from hole %(hole)s.") % (values | {"time": clock_time(card.tee_time)})
        else:
            yield _("%(group)s starts from hole %(hole)s, and has no tee time.") % values


def _reopened(before: CompetitionSnapshot, after: CompetitionSnapshot, stage: Stage) -> Iterator[str]:
    """A finished card opens again when a player joins it."""
    handed_in = {card.number for card in before.roster.groups(stage) if card.finished_at}
    numbers = [card.number for card in after.roster.groups(stage) if card.number in handed_in and not card.finished_at]
    if numbers:
        words = ngettext(
            "Card %(numbers)s had been handed in, and is open again for its group to score.",
            "Cards %(numbers)s had been handed in, and are open again for their groups to score.",
            len(numbers),
        )
        yield words % {"numbers": all_of(numbers)}


def _consequences(before: CompetitionSnapshot, after: CompetitionSnapshot) -> Iterator[str]:
    """What follows from the action: for the result, and for the cards that have been printed."""
    yield from after.competition.kind.result_changes(before.field, after.field)
    known = {(reprint.card.pk, reprint.changes) for reprint in before.reprints}
    if any((reprint.card.pk, reprint.changes) not in known for reprint in after.reprints):
        yield ngettext(
            "%(count)s card needs printing again, under Organise.",
            "%(count)s cards need printing again, under Organise.",
            len(after.reprints),
        ) % {"count": len(after.reprints)}
