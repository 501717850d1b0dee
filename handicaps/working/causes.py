"""Why a handicap moved, in words for the member whose handicap it is."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubhouse.wording.dates import day_name
from clubhouse.wording.lists import with_commas
from handicaps.models.causes import Cause, CauseKind

_SENTENCES = {
    CauseKind.ROUND: gettext_lazy("A round was added to your record."),
    CauseKind.COMPETITION: gettext_lazy("A competition was closed, and your scores in it count."),
    CauseKind.CORRECTION: gettext_lazy("A round of yours was corrected."),
    CauseKind.ROUND_DELETED: gettext_lazy("A round was taken off your record."),
    CauseKind.ROUND_RESTORED: gettext_lazy("A round was put back on your record."),
    CauseKind.COUNTED_ONCE: gettext_lazy("A round that was on your record twice now counts once."),
    CauseKind.DECISION: gettext_lazy("The committee made a decision about your record, which gives its reason."),
    CauseKind.DECISION_REVERSED: gettext_lazy("The committee reversed a decision about your record."),
    CauseKind.PCC: gettext_lazy("The committee adjusted a day's scores for the playing conditions (PCC)."),
    CauseKind.PCC_REVERSED: gettext_lazy("The committee withdrew an adjustment for the playing conditions (PCC)."),
    CauseKind.TEE_CORRECTION: gettext_lazy("The figures of a tee that you played from were corrected."),
    CauseKind.SYSTEM: gettext_lazy("The club changed its handicap system."),
    CauseKind.DETAILS: gettext_lazy("Your starting handicap, or another detail that the system uses, was changed."),
    CauseKind.MERGE: gettext_lazy("The club had two records of you, and merged them."),
    CauseKind.SIGNED: gettext_lazy("Your marker signed for a round, so it now counts."),
    CauseKind.ACCEPTED: gettext_lazy("The committee accepted a round of yours, so it now counts."),
    CauseKind.DISMISSED: gettext_lazy("The committee dismissed a round of yours, so it does not count."),
    CauseKind.VERDICT_REVERSED: gettext_lazy("The committee took back its decision about a round of yours."),
    CauseKind.MARKER_RULES: gettext_lazy("The club eased what it asks of a casual round, so one of yours now counts."),
    CauseKind.UNTOLD: gettext_lazy("The club also brought its records up to date."),
}


def cause_in_words(cause: Cause) -> str:
    sentence = str(_SENTENCES[cause.kind])
    which = [each for each in (cause.name, cause.day and day_name(cause.day)) if each]
    if not which:
        return sentence
    # Translators: as in "Heath, 3 May 2026: A round was added to your record."
    return _("%(which)s: %(what_happened)s") % {"which": with_commas(which), "what_happened": sentence}
