"""Invented files for the replay benchmark, the same on every run."""

import random
from datetime import date, timedelta

PARS = (4, 4, 3, 5, 4, 4, 3, 4, 5) * 2
FIRST_DAY = date(2015, 1, 1)
HOLES = ",".join(f"h{number}" for number in range(1, 19))
COURSE = "course,tee,rating,slope,hole,par,stroke_index\n" + "".join(
    f"Heath,White,71.3,128,{number},{par},{number}\n" for number, par in enumerate(PARS, 1)
)
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvw" for vowel in "aeiou"]


def names(count):
    chance, found = random.Random(1), {}
    while len(found) < count:
        found[" ".join("".join(chance.choices(SYLLABLES, k=k)).title() for k in (2, 3))] = None
    return list(found)


def round_line(chance, name, day, standard):
    scores = (max(1, round(par + standard + chance.gauss(0, 0.9))) for par in PARS)
    return f"{name},{day},Heath,White,{','.join(map(str, scores))}\n"


def rounds(count, members):
    """Hole by hole and in date order, with everyone playing once a week."""
    chance, people = random.Random(2), names(members)
    yield f"member,date,course,tee,{HOLES}\n"
    for number in range(count):
        week, who = divmod(number, members)
        yield round_line(chance, people[who], FIRST_DAY + timedelta(7 * week), 0.2 + who % 16 / 10)


def long_record(name, count, last_day):
    chance = random.Random(3)
    yield f"member,date,course,tee,{HOLES}\n"
    for ago in range(count, 0, -1):
        yield round_line(chance, name, last_day - timedelta(3 * ago), 1)


def games(count, members):
    """Everyone plays once a week, against somebody at random."""
    chance, people = random.Random(4), names(members)
    yield "date,white,black,result\n"
    for week in range(2 * count // members):
        chance.shuffle(people)
        for white, black in zip(people[::2], people[1::2], strict=True):
            yield f"{FIRST_DAY + timedelta(7 * week)},{white},{black},{chance.choice(['1-0', '0-1', '1/2-1/2'])}\n"
