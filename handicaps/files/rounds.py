"""The `rounds` kind: golfers' scores, in and out. An export also has the figures that each round led to."""

from django.utils.translation import gettext_lazy, ngettext, ngettext_lazy, pgettext_lazy

from clubhouse.files.directory import Directory
from clubhouse.tables.kinds import ExportOptions, FileOption, ImportOptions, ImportWords, Kind, Plan, Rows
from clubhouse.tables.table import Table
from handicaps.files import attestations, round_columns, round_drafts
from handicaps.files.handicaps import POLICY_FLAG, system_for, take_long_to_replay
from handicaps.files.round_cells import write_numbers
from handicaps.files.round_drafts import read_drafts
from handicaps.files.round_matching import RoundMatching
from handicaps.models import Round
from handicaps.rules.card import write_score
from handicaps.rules.layout import CoursePart
from handicaps.rules.replay import ScoringRecord
from handicaps.services.intake import Intake, with_a_row
from handicaps.services.records import records_of


def export(options: ExportOptions) -> Rows:
    directory = Directory()
    members = directory.members
    if "member" in options.flags:
        members = [directory.named(options.flags["member"])]
    elif options.by and not options.by.is_committee:
        members = [member for member in members if member == options.by]
    records = records_of(members, system_for(options))
    attested = attestations.cells_by_round(members)
    return (
        {
            "member": directory.reference(replayed.member),
            **_as_played(each),
            **_as_replayed(each, replayed.record),
            **dict(zip(("attestation", "signed_by"), attested.get(each.pk, ()), strict=False)),
            "not_counted": each.hold,
        }
        for replayed in options.work_through(records, len(members), is_long=take_long_to_replay(members))
        for each in replayed.rounds.values()
    )


def _as_played(played: Round) -> dict[str, object]:
    layout = played.layout
    row: dict[str, object] = {
        "date": played.played_on,
        "course": played.names[0],
        "tee": played.names[1],
        "gender": played.tee.gender if played.tee else "",
        "holes": played.part if played.part in (CoursePart.FRONT, CoursePart.BACK) else played.holes_played,
        "par": played.par,
        "rating": layout.rating.rating,
        "slope": played.slope,
        "score": played.gross,
        "putts": played.putts,
        "official_differential": played.official_differential,
        "hole_putts": write_numbers(played.hole_putts),
        "likely_scores": write_numbers(played.likely_scores or ()),
        "rated_holes": played.holes,
        "pars": write_numbers(played.pars),
        "stroke_indexes": write_numbers(played.stroke_indexes),
    }
    row |= {f"h{number}": write_score(score) for number, score in enumerate(played.scores, played.first_hole)}
    for side, nine in zip(("front", "back"), layout.nines or (), strict=False):
        if not nine.estimated:
            row |= {f"{side}_rating": nine.rating, f"{side}_slope": nine.slope}
    return row


def _as_replayed(played: Round, record: ScoringRecord) -> dict[str, object]:
    scored, own_pcc = record.scored[played.pk], played.pcc_without_decision
    course_handicap = None
    if scored.course_handicap and scored.handicap is not None:
        course_handicap = scored.course_handicap.strokes
    return {
        "pcc": scored.played.pcc,
        "own_pcc": None if own_pcc == scored.played.pcc else own_pcc,
        "course_handicap": course_handicap,
        "adjusted": scored.adjusted.total,
        "differential": scored.differential,
        "handicap_before": scored.handicap,
        "handicap_after": record.on(played.played_on).evening.handicap,
    }


def plan(table: Table, options: ImportOptions) -> Plan:
    directory = Directory(options)
    rows = read_drafts(table, options, directory)
    stated = attestations.FileAttestations(rows, options.by)
    matching = RoundMatching(rows, options, directory)
    drafts = [*(draft for _total, draft in matching.replacing), *matching.new]
    for draft in drafts:
        draft.imported_in = options.record
    new_members = with_a_row(directory.new, matching.new)
    asked = stated.of(drafts)

    def check() -> None:
        matching.require_no_arrivals()
        stated.require_same_rules()

    intake = Intake(
        new_members=new_members,
        rounds=drafts,
        check=check,
        replacing=matching.replacing,
        attestations=asked,
    )
    also = [_totals_replaced(len(matching.replacing))] if matching.replacing else []
    if held := sum(1 for draft in matching.new if draft.hold):
        also.append(_rounds_held(held))

    def store() -> None:
        intake.store()
        matching.remember_answers()

    return Plan(
        store=store,
        added=len(matching.new),
        already_there=matching.already_there,
        new_members=len(new_members),
        prepare=intake.prepare,
        rows_there=matching.rows_there,
        also=also,
    )


def _totals_replaced(count: int) -> str:
    words = ngettext(
        "The file has the hole scores of %(count)s round that is here as a total. They count in its place.",
        "The file has the hole scores of %(count)s rounds that are here as totals. They count in their place.",
        count,
    )
    return words % {"count": count}


def _rounds_held(count: int) -> str:
    words = ngettext(
        "%(count)s round counts only once it has what the club asks for, such as a marker's signature.",
        "%(count)s rounds count only once they have what the club asks for, such as a marker's signature.",
        count,
    )
    return words % {"count": count}


KIND = Kind(
    "rounds",
    [column.name for column in round_columns.COLUMNS],
    export,
    export_flags=POLICY_FLAG,
    columns=round_columns.IMPORTED,
    plan=plan,
    import_options=round_drafts.OPTIONS,
    export_options=[FileOption("member", gettext_lazy("Member"), gettext_lazy("For rounds: only this member's."))],
    label=pgettext_lazy("of golf", "Rounds"),
    import_words=ImportWords(
        # Translators: these rounds are games of golf.
        heading=gettext_lazy("Import rounds"),
        preview=gettext_lazy("Preview of rounds"),
        checking=gettext_lazy("Checking rounds"),
        importing=gettext_lazy("Importing rounds"),
        to_add=gettext_lazy("Rounds to add"),
        added=ngettext_lazy("Rounds: %(count)s added", "Rounds: %(count)s added", "count"),
        own_heading=gettext_lazy("Import your own rounds"),
        own_link=gettext_lazy("Your own rounds"),
        whose=gettext_lazy("Whose rounds"),
    ),
    about=round_columns.ABOUT,
    examples=round_columns.EXAMPLES,
    shapes=round_drafts.SHAPES,
    sport="golf",
    import_role="member",
    counts_equal_rows=True,
)
