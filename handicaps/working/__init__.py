"""The rules' steps in a golfer's words. Every figure here was handed over by a rule; none is worked out again."""

from handicaps.rules.classic import Classic
from handicaps.rules.record import Revision
from handicaps.rules.replay import Day, Record
from handicaps.rules.scoring import CourseHandicap, Outcome, Scored
from handicaps.rules.system import System
from handicaps.working import classic, usga, whs
from handicaps.working.steps import Step, Wording, count, figure, hcp, mean_sum

WORDINGS: dict[str, Wording] = {"whs": whs, "usga": usga, "classic": classic}

STATUSES = {Outcome.COUNTS: "", Outcome.WAITING: "Waiting", Outcome.FIRST_OF_PAIR: "Paired"}


def system_in_words(system: System) -> str:
    return f"{system.name} ({classic.options_in_words(system)})" if isinstance(system, Classic) else system.name


def course_handicap_step(handicap: CourseHandicap, system: System) -> Step:
    return WORDINGS[system.key].course_handicap_step(handicap, system)


def playing_handicap_steps(handicap: CourseHandicap, percent: int, system: System) -> list[Step]:
    words = (
        f"The allowance applies to the unrounded figure, and the result is rounded to {hcp(handicap.playing(percent))}."
    )
    working = f"{figure(handicap.exact)} × {percent}% = {figure(handicap.allowed(percent))}"
    return [course_handicap_step(handicap, system), Step("Playing handicap", words, working)]


def anti_step(record: Record) -> Step | None:
    anti, gap = record.anti, record.gap
    if anti is None or gap is None:
        return None
    words = (
        f"The same sum on the highest {count(len(anti.counting), 'differential')} gives "
        f"{hcp(anti.handicap)}: a bad day's golf. "
        f"Its gap from the {record.system.term.lower()} is {figure(gap)}. The smaller the gap, the steadier the player."
    )
    return Step("The anti-handicap", words, mean_sum(anti))


def status_of(scored: Scored) -> str:
    return STATUSES.get(scored.outcome, "Does not count")


def reason_not_counted(scored: Scored, system: System) -> str:
    return "" if scored.outcome is Outcome.COUNTS else WORDINGS[system.key].reason_not_counted(scored, system)


def round_steps(scored: Scored, system: System, first_hole: int) -> list[Step]:
    steps = list(WORDINGS[system.key].round_steps(scored, system, first_hole))
    if reason := reason_not_counted(scored, system):
        steps.append(Step(status_of(scored), reason + " The round is kept." * (scored.outcome not in STATUSES)))
    return steps


def day_steps(day: Day, system: System) -> list[Step]:
    return _revision_steps(day.revision, system) if day.revision else []


def record_steps(record: Record) -> list[Step]:
    if record.revision:
        return _revision_steps(record.revision, record.system)
    system, state = record.system, record.state
    words = (
        f"The first {system.term.lower()} needs {count(system.fewest, 'score')}, "
        f"and the record has {len(state.entries) or 'none'}."
    )
    if state.waiting:
        words += f" It also has {count(len(state.waiting), 'nine')} waiting."
    steps = [Step("Not enough scores yet", words)]
    if state.handicap is not None:
        steps.append(Step("Starting handicap", f"Until then, the starting handicap of {hcp(state.handicap)} stands."))
    return steps


def _revision_steps(revision: Revision, system: System) -> list[Step]:
    return list(WORDINGS[system.key].revision_steps(revision, system))
