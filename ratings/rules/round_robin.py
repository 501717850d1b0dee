"""All-play-all pairings, in the order of the Berger tables."""

MOST_PLAYERS = 30

# White, then Black or None for the player who sits out. Players count from 1.
Pairing = tuple[int, int | None]


def round_robin(players: int, *, double: bool = False) -> list[list[Pairing]]:
    """Nobody has more than one White above their Blacks, or one colour three times running."""
    seats = players + players % 2
    rounds = [_round(seats, number) for number in range(seats - 1)]
    if double:
        if seats > 2 and seats == players:
            # FIDE's advice, without which someone has one colour three times across the join.
            rounds[-2:] = rounds[:-3:-1]
        returns = [_round(seats, number) for number in range(seats - 1)]
        rounds += [[(black, white) for white, black in pairs] for pairs in returns]
    return [
        sorted(((min(pair), None) if max(pair) > players else pair for pair in pairs), key=lambda pair: not pair[1])
        for pairs in rounds
    ]


def _round(seats: int, number: int) -> list[tuple[int, int]]:
    ring = seats - 1
    top = number * (seats // 2) % ring
    first = (seats, top + 1) if number % 2 else (top + 1, seats)
    return [first, *(((top + board) % ring + 1, (top - board) % ring + 1) for board in range(1, seats // 2))]
