"""Games for the sample club: two finished, and one still out on the course."""

from datetime import timedelta
from decimal import Decimal
from random import Random

from clubhouse import sample
from clubhouse.models import Club, Member, Tee
from handicaps.rules.layout import Part
from handicaps.sample import hole_scores
from handicaps.services.records import club_system, handicap_on
from matches.models import Card, Player
from matches.rules.game import Format, Pairing, Terms, arrange
from matches.services.access import Scorer
from matches.services.cards import start_card
from matches.services.finishing import finish_card
from matches.services.scoring import Sent, record_scores

# Days ago, holes played, the terms, and the players by sign-in name. The last of all is a guest.
GAMES = (
    (
        9,
        18,
        Terms(Format.MATCH, Pairing.FOURSOMES, extra_holes=True),
        "maggie.thorne piet.van.der.wal priya.raman kenji.moriyama",
    ),
    (2, 18, Terms(Format.STABLEFORD, skins="net"), "rafael.quintero grace.adeyemi hugh.pennington"),
    (0, 13, Terms(Format.MATCH, Pairing.BETTERBALL, nassau=True), "ann.ashdown peter.ashdown colin.birkett Jo"),
)


def add_games() -> None:
    if Card.objects.exists():
        return
    members, system, chance = Member.objects.in_bulk(field_name="username"), club_system(), Random(4)
    tees = {tee.gender: tee for tee in Tee.objects.filter(course__name=sample.HEATH).with_card()}
    committee = Scorer(members["colin.birkett"])
    for ago, holes, terms, names in GAMES:
        draft = Card(course=tees["M"].course, played_on=Club.current().today() - timedelta(ago), policy=system.policy)
        draft.terms, draft.group = terms, []
        for name, (ball, side) in zip(names.split(), arrange(terms.pairing, len(names.split())), strict=True):
            player = Player(position=len(draft.group) + 1, ball=ball, side=side, member=members.get(name))
            player.put_on(tees[player.member.gender if player.member else "M"], Part.WHOLE)
            if player.member:
                player.handicap = handicap_on(player.member, draft.played_on, system)
            else:
                player.guest_name, player.handicap, player.handicap_typed = f"{name} Visitor", Decimal("14.2"), True
            draft.group.append(player)
        first = Scorer(draft.group[0].member)
        assert first.member
        card = start_card(draft=draft, by=first.member)
        cards = {
            key: hole_scores(ball[0].layout, float(ball[0].handicap or 0) + 2, chance)
            for key, ball in card.balls.items()
        }
        edits = [
            Sent(f"sample-{key}-{slot}", key, slot, "scores", scores[slot], None, "sample", slot)
            for slot in range(holes)
            for key, scores in cards.items()
        ]
        record_scores(card_id=card.pk, edits=edits, scorer=first)
        if ago:
            finish_card(card_id=card.pk, store_for=range(1, 5), scorer=committee)
