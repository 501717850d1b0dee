"""Whatever golfers and the committee do, in any order, what is stored about markers is what would be worked out."""

import random
from contextlib import suppress
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied
from django.core.management import call_command

from clubhouse.errors import Refusal
from clubhouse.member_data.changes import merge_members
from clubhouse.member_data.merge_preview import preview_merge
from clubhouse.models import Club, Import
from clubhouse.undo.undoing import preview_undo
from handicaps.models import Attestation, Registration, Round, Standing
from handicaps.services.arrivals import AlreadyHere, SameRoundAnswer, log_round, put_back, save_correction
from handicaps.services.markers.holds import Ledger
from handicaps.services.records import club_system, records_of
from handicaps.services.rounds import delete_round
from matches.services.access import Scorer
from matches.services.finishing import finish_card
from tests import build, undoing
from tests.handicaps import markers
from tests.handicaps.markers import LISTED, NEEDED, OFF
from tests.matches import days, games

CARDS = ([5] * 18, [5, 6] * 9, [4, 5] * 9)


class Happenings:
    """Few days and few scores, so that rounds are often taken for one another."""

    def __init__(self, cast, seed):
        self.cast, self.dice, self.golfers = cast, random.Random(seed), [cast.ann, build.member("Annie Lee")]

    def one(self, choices):
        return self.dice.choice(list(choices))

    def draft(self):
        scores = self.one(CARDS)
        return build.draft(
            self.one(self.golfers), self.cast.white, self.one([scores, sum(scores)]), self.one([0, 0, 1])
        )

    def answering(self, service, **arguments):
        try:
            service(**arguments)
        except AlreadyHere as question:
            service(**arguments, answer=SameRoundAnswer(self.one(question.choices), question.match.round.pk))

    def some(self, rows):
        return self.dice.sample(found := list(rows.order_by("pk")), min(1, len(found)))

    def log(self):
        draft = self.draft()
        self.answering(log_round, draft=draft, by=self.one([draft.member, draft.member, self.cast.carol]))

    def correct(self):
        for each in self.some(Round.objects.filter(played_on__gte=build.days_ago(1))):
            by = self.one([each.member, self.cast.carol])
            self.answering(save_correction, round_id=each.pk, draft=self.draft(), by=by)

    def delete(self):
        for each in self.some(Round.objects.filter(played_on__gte=build.days_ago(1))):
            delete_round(round_id=each.pk, by=each.member)

    def restore(self):
        for each in self.some(Round.with_deleted.exclude(deleted_at=None)):
            self.answering(put_back, round_id=each.pk, by=each.member)

    def sign(self):
        for each in self.some(Attestation.objects.unsigned()):
            markers.sign(each.round, self.one([*self.golfers, "Gil Ray"]), self.one(["", "", "No"]))

    def decide(self):
        for each in self.some(Attestation.objects.all()):
            markers.decide(self.cast.carol, "" if each.verdict else self.one(["accepted", "dismissed"]), each.round)

    def register(self):
        markers.register(self.one(self.golfers), self.cast.white)

    def change_rules(self):
        markers.ask_for(*(self.one([OFF, LISTED, NEEDED, NEEDED, NEEDED]) for _rule in range(2)))

    def play_a_card(self):
        card = games.start(self.cast.white, self.golfers)
        games.score(card, {str(each.position): self.one(CARDS) for each in card.group})
        finish_card(card_id=card.pk, store_for=[1, 2], scorer=Scorer(self.cast.carol))

    def play_a_competition(self):
        competition = days.create(self.cast.carol, self.cast.white, [self.cast.ann])
        days.draw(competition, self.cast.carol)
        days.score(competition, self.cast.carol, {1: self.one(CARDS)})
        days.close(competition, self.cast.carol)

    def load(self):
        who, holes = self.one(self.golfers), ",".join(f"h{number}" for number in range(1, 19))
        row = f"{who.name},{build.days_ago(self.one([0, 1]))},Heath,White,{','.join(map(str, self.one(CARDS)))}"
        build.load("rounds", f"member,date,course,tee,{holes}\n{row}", by=self.one([who, self.cast.carol]))

    def undo(self):
        for each in self.some(Import.objects.filter(undone_at=None)):
            self.as_previewed(
                preview_undo(import_id=each.pk, by=self.cast.admin), partial(undoing.undo, each, self.cast.admin)
            )

    def as_previewed(self, preview, action):
        expected = {self.cast.ann.pk: build.handicap_of(self.cast.ann)}
        expected |= {move.member.pk: move.after.shown for move in preview.moves}
        action()
        assert build.handicap_of(self.cast.ann) == expected[self.cast.ann.pk]

    def merge(self):
        both = {"kept": self.cast.ann, "gone": self.golfers[-1], "by": self.cast.admin}
        if len(self.golfers) > 1:
            self.as_previewed(preview_merge(**both), partial(merge_members, **both))
            self.golfers.pop()

    def next(self):
        often = [self.log, self.log, self.sign, self.decide, self.register, self.load, self.correct]
        seldom = [self.delete, self.restore, self.change_rules, self.play_a_card, self.play_a_competition, self.undo]
        return self.one([*often, *often, *seldom])


def check(golfers, story):
    assert not Ledger([each.pk for each in golfers]).needs_saving(), story
    for replayed in records_of(golfers, club_system()):
        assert Standing.objects.get(member=replayed.member).handicap == replayed.record.handicap, story
    club = Club.current()
    assert not Attestation.objects.filter(marker_rule__gt=club.marker_rule), story
    assert not Attestation.objects.unsigned().filter(marker_rule=NEEDED, round__hold=None), story
    assert not Round.objects.filter(attestation=None).exclude(hold=None), story


def stored():
    return [
        list(rows.order_by("pk").values()) for rows in (Round.with_deleted, Attestation.objects, Registration.objects)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_recalculating_afterwards_changes_nothing(cast, seed):
    happenings, story = Happenings(cast, seed), []
    for golfer in happenings.golfers:
        build.post_daily(golfer, cast.white, [95, 96, 97], last=5)
    markers.ask_for(NEEDED, NEEDED)
    for action in [*(happenings.next() for _step in range(25)), happenings.merge]:
        story.append(action.__name__)
        with suppress(Refusal, PermissionDenied):
            action()
        check(happenings.golfers, story)
    before = stored()
    call_command("recalculate", verbosity=0)
    assert stored() == before
