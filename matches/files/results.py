"""The `results` kind, which is only exported."""

from collections import Counter
from collections.abc import Iterator

from django.utils import translation
from django.utils.translation import gettext_lazy

from clubhouse.rules.names import fold
from clubhouse.tables.kinds import ExportOptions, Kind, Rows
from matches.models import Card, Player
from matches.rules.formats import Format
from matches.rules.result import play
from matches.working.play import match_result_in_words

COLUMNS = ("match", "side", "players", "position", "thru", "gross", "net", "points", "result")
# No result is stored, so an export works each card out again. This many players' rounds take about three seconds.
MOST_ROUNDS_WHILE_WAITING = 2500


def name_in_files(card: Card) -> str:
    """A card with no name is called "Card 12" in every language, so that an import knows it again."""
    if card.name:
        return card.name
    with translation.override(None):
        return str(card)


def named_cards(options: ExportOptions | None = None) -> Iterator[tuple[str, Card]]:
    """Every card that is or was in play, under a name that no other card of its day has."""
    seen: Counter[object] = Counter()
    cards = Card.objects.with_players().iterator(chunk_size=200)
    if options:
        cards = options.work_through(
            cards, Card.objects.count(), is_long=Player.objects.count() > MOST_ROUNDS_WHILE_WAITING
        )
    for card in cards:
        # A competition has a card for each group that was ever drawn, whether or not it went out.
        if not card.group or (card.stage_id and not any(player.has_scores for player in card.group)):
            continue
        # The mark that tells two members of one name apart belongs to their competition, which a file does not carry.
        for player in card.group:
            if player.member:
                player.twin = ""
        name = name_in_files(card)
        key = fold(name), card.played_on
        seen[key] += 1
        if seen[key] > 1:
            name = f"{name} ({seen[key]})"
        yield name, card


def export(options: ExportOptions) -> Rows:
    for name, card in named_cards(options):
        result = play(card.game())
        format, match = result.game.terms.format, result.match
        for side in result.standings:
            yield {
                "match": name,
                "side": side.name,
                "players": side.players,
                "position": str(side.place) if side.place else None,
                "thru": side.thru,
                "gross": side.gross,
                "net": side.net,
                "points": None if format.counts_strokes or format is Format.MATCH else side.score,
                "result": match_result_in_words(match) if match and side.place and side.place.number == 1 else "",
            }


KIND = Kind("results", COLUMNS, export, label=gettext_lazy("Match results"), sport="golf")
