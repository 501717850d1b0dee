"""A card's history in words: the scores that were sent for it, and everything else that was done to it."""

from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.models import Member, Tee
from clubhouse.rules.golf import show_handicap
from handicaps.rules.option_text import options_from_text
from handicaps.systems.policies import parse_policy
from matches.models import Card, CardEventKind, Edit, Event
from matches.rules.edits import EditOutcome
from matches.rules.formats import Format
from matches.rules.game import Pairing, Status, Terms
from matches.rules.result import play
from matches.working.disputes import value_in_words
from matches.working.line_up import one_side_against_another
from matches.working.own_systems import own_system_sentence
from matches.working.play import STATUSES_IN_A_SENTENCE, Commentary
from matches.working.terms import terms_in_words

# `names` is all of an event's names. Any other placeholder is one of its figures, unless `_values` says otherwise.
_SENTENCES = {
    CardEventKind.TERMS_CHANGED: gettext_lazy("Changed the game from “%(before)s” to “%(after)s”."),
    # Translators: %(system)s is a whole sentence, which names the new system.
    CardEventKind.SYSTEM_CHANGED: gettext_lazy("Changed the handicap system. %(system)s"),
    CardEventKind.STARTING_HOLE_CHANGED: gettext_lazy("Changed the starting hole from %(before)s to %(after)s."),
    CardEventKind.PARTNERS_SWAPPED: gettext_lazy("Swapped partners, to make it %(sides)s."),
    CardEventKind.GUEST_RENAMED: gettext_lazy("Renamed %(before)s to %(after)s."),
    CardEventKind.TEE_CHANGED: gettext_lazy("Moved %(names)s from the %(before)s tee to the %(after)s."),
    CardEventKind.HANDICAP_SET: gettext_lazy("Set %(names)s's handicap to %(handicap)s."),
    CardEventKind.GENDER_CHANGED: gettext_lazy("Changed the gender that %(names)s's Daily Handicap goes by."),
    CardEventKind.CONCEDED: gettext_lazy("Recorded that %(names)s conceded the match."),
    CardEventKind.CONCESSION_TAKEN_BACK: gettext_lazy("Took back the concession."),
    CardEventKind.LINK_MADE: gettext_lazy("Made a new link."),
    CardEventKind.LINK_SWITCHED_OFF: gettext_lazy("Switched the link off."),
    CardEventKind.FINISHED: gettext_lazy("Finished the card."),
    CardEventKind.REOPENED: gettext_lazy("Reopened the card."),
    CardEventKind.REOPENING_ASKED: gettext_lazy("Asked the organiser to reopen the card."),
    CardEventKind.REOPENING_DECLINED: gettext_lazy("Declined to reopen the card."),
    CardEventKind.ROUND_CONFIRMED: gettext_lazy("Confirmed the handicap round for %(names)s."),
    CardEventKind.ROUND_DECLINED: gettext_lazy("Declined the handicap round for %(names)s."),
    CardEventKind.TEE_CORRECTED: gettext_lazy("Corrected the %(tee)s tee's figures, and worked the strokes out again."),
    CardEventKind.TEE_CORRECTED_FOR_RECORDS: gettext_lazy(
        "Corrected the %(tee)s tee's figures for the handicap records. The strokes and the result stand."
    ),
    CardEventKind.PLAYER_TAKEN_OUT: gettext_lazy("Took %(names)s out of the group."),
    CardEventKind.PLAYER_MOVED_AWAY: gettext_lazy("Moved %(names)s to group %(group)s."),
    CardEventKind.PLAYER_MOVED_HERE: gettext_lazy("Moved %(names)s here from group %(group)s."),
    CardEventKind.STATUS_MARKED: gettext_lazy("Marked %(names)s: %(status)s."),
    CardEventKind.TYPED_IN: gettext_lazy("Typed in the paper card."),
    CardEventKind.COMPETITION_CLOSED: gettext_lazy("Closed the competition."),
    CardEventKind.COMPETITION_REOPENED: gettext_lazy("Reopened the competition."),
}
# On a team day, each of a competition's cards is a match.
_SENTENCES_FOR_A_MATCH = _SENTENCES | {
    CardEventKind.PLAYER_TAKEN_OUT: gettext_lazy("Took %(names)s out of the match."),
    CardEventKind.PLAYER_MOVED_AWAY: gettext_lazy("Moved %(names)s to match %(group)s."),
    CardEventKind.PLAYER_MOVED_HERE: gettext_lazy("Moved %(names)s here from match %(group)s."),
}
OUTCOMES = {
    EditOutcome.AGREED: gettext_lazy("The card already had that."),
    EditOutcome.OVERTAKEN: gettext_lazy("A later score from the same phone had already arrived."),
    EditOutcome.CONFLICT: gettext_lazy("Another phone had entered something else, so both were kept."),
    EditOutcome.LATE: gettext_lazy("It arrived after the card was finished."),
}


class HistoryLine(NamedTuple):
    """`by` is None for a guest with the card's link."""

    at: datetime
    by: Member | None
    words: str


def history_lines(card: Card) -> list[HistoryLine]:
    """The newest comes first."""
    commentary = Commentary(play(card.game()))
    ball_names = {}
    for players in card.balls.values():
        for player in players:
            ball_names[player.pk] = " & ".join(each.name for each in players)
    edits = list(card.edits.select_related("by"))
    verdicts = {edit.settled_by_id for edit in edits}
    lines = []
    for edit in edits:
        sentences = [_edit_in_words(edit, commentary.hole_name(edit.slot), ball_names[edit.player_id])]
        if edit.outcome == EditOutcome.OVERTAKEN and edit.field == Edit.Field.LIKELY:
            sentences.append(_("It changed nothing, because of another entry from the same phone."))
        elif edit.outcome != EditOutcome.APPLIED:
            sentences.append(str(OUTCOMES[EditOutcome(edit.outcome)]))
        elif edit.pk in verdicts:
            sentences.append(_("That settled a disputed score."))
        lines.append(HistoryLine(edit.at, edit.by, " ".join(sentences)))
    lines += [HistoryLine(event.at, event.by, event_in_words(event)) for event in card.events.select_related("by")]
    lines.sort(key=lambda line: line.at)
    return list(reversed(lines))


def _edit_in_words(edit: Edit, hole: str, names: str) -> str:
    value = value_in_words(edit.field, edit.value)
    if edit.outcome == EditOutcome.APPLIED and edit.found not in (None, edit.value):
        value = f"{value_in_words(edit.field, edit.found)} → {value}"
    if edit.field == Edit.Field.PUTTS:
        words = _("%(hole)s, %(names)s, putts: %(value)s.")
    elif edit.field == Edit.Field.LIKELY:
        words = _("%(hole)s, %(names)s, most likely score: %(value)s.")
    else:
        words = _("%(hole)s, %(names)s: %(value)s.")
    return words % {"hole": hole, "names": names, "value": value}


def event_in_words(event: Event) -> str:
    if not event.kind:
        return f"{event.old_words}."
    is_match = event.card_id and event.card.format == Format.MATCH
    sentences = _SENTENCES_FOR_A_MATCH if is_match else _SENTENCES
    return str(sentences[CardEventKind(event.kind)]) % _values(event)


def _values(event: Event) -> dict[str, Any]:
    values = {"names": " & ".join(event.names), **event.figures}
    match event.kind:
        case CardEventKind.GUEST_RENAMED:
            values["before"], values["after"] = event.names
        case CardEventKind.PARTNERS_SWAPPED:
            size = values["first_side"]
            values["sides"] = one_side_against_another(event.names[:size], event.names[size:])
        case CardEventKind.TERMS_CHANGED:
            values["before"] = _stored_terms_in_words(values["before"])
            values["after"] = _stored_terms_in_words(values["after"])
        case CardEventKind.SYSTEM_CHANGED:
            values["system"] = own_system_sentence(parse_policy(values["policy"]) if values["policy"] else None)
        case CardEventKind.TEE_CHANGED:
            values["before"] = Tee(**values["before"]).label
            values["after"] = Tee(**values["after"]).label
        case CardEventKind.HANDICAP_SET if values["handicap"] is None:
            # Translators: golf. A handicap of nought.
            values["handicap"] = _("scratch")
        case CardEventKind.HANDICAP_SET:
            values["handicap"] = show_handicap(Decimal(values["handicap"]))
        case CardEventKind.STATUS_MARKED:
            values["status"] = STATUSES_IN_A_SENTENCE[Status(values["status"])]
    return values


def _stored_terms_in_words(stored: dict[str, Any]) -> str:
    read = {
        "format": Format(stored["format"]),
        "pairing": Pairing(stored["pairing"]),
        "options": options_from_text(stored.get("options", "")),
    }
    return terms_in_words(Terms(**stored | read))
