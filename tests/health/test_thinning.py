from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from clubhouse.rules.thinning import DAYS, LATEST, MONTHS, WEEKS, backups_to_keep

MOST = LATEST + DAYS + WEEKS + MONTHS
times = st.datetimes(datetime(2024, 1, 1), datetime(2028, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001


def nights(first, count):
    return [datetime.fromisoformat(f"{first}T03:00Z") + timedelta(days) for days in range(count)]


def after(made, kept=()):
    """What is left, with a thinning after each backup."""
    kept = set(kept)
    for time in made:
        kept = backups_to_keep(kept | {time}, time)
    return kept


def test_a_year_and_a_half_of_nights():
    kept = after(nights("2025-10-01", 533))
    monthlies = [f"2026-{month:02}-01" for month in range(4, 13)] + ["2027-01-01", "2027-02-01", "2027-03-01"]
    mondays = ["2027-02-15", "2027-02-22", "2027-03-01", "2027-03-08", "2027-03-15"]
    dailies = [f"2027-03-{day}" for day in range(11, 18)]
    assert {str(time.date()) for time in kept} == {*monthlies, *mondays, *dailies}


def test_pressing_the_button_all_day_costs_no_earlier_day():
    before = after(nights("2026-01-01", 400))
    presses = [max(before) + timedelta(minutes=minutes) for minutes in range(1, 50)]
    assert after(presses, before) == before | set(presses[-LATEST:])


def test_a_clock_that_was_years_ahead_for_a_while_does_not_crowd_out_the_true_days():
    kept = after([*nights("2026-01-01", 60), *nights("2036-01-01", 60), *nights("2026-05-01", 30)])
    assert set(nights("2026-05-24", 7)) <= kept


def test_a_clock_that_falls_back_to_1970_costs_no_true_backup():
    before = after(nights("2026-01-01", 400))
    assert before <= after(nights("1970-01-01", 400), before)


@given(st.sets(times, max_size=120), times)
def test_the_newest_stays_few_others_do_and_thinning_again_changes_nothing(others, newest):
    kept = backups_to_keep(others | {newest}, newest)
    assert {newest} <= kept <= others | {newest}
    assert len(kept) <= (MOST if newest == max(kept) else 2 * MOST)
    assert backups_to_keep(kept, newest) == kept


@given(st.sets(times, min_size=1, max_size=120), st.integers(1, 5000))
def test_however_long_the_site_was_off_the_next_backup_displaces_at_most_one_of_each_sort(made, days_off):
    before = backups_to_keep(made, max(made))
    assert len(before - after([max(made) + timedelta(days_off)], before)) <= 4


@given(st.lists(times, min_size=1, max_size=80, unique=True))
def test_thinning_each_night_keeps_what_thinning_once_would(made):
    assert after(sorted(made)) == backups_to_keep(made, max(made))
