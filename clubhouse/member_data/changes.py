"""Merging two records of one person, and anonymising one who has left.

Each searches and replays what it must with no lock held, and only then has the club to itself, to check and to write.
Figures that take long to store are worked out after that, when everyone else has been let in again.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager

from django.db import transaction
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubhouse.background.catching_up import catching_up_afterwards
from clubhouse.background.stored_requests import discard_every_answer
from clubhouse.data_folder.member_lock import keeping_members, removing_members
from clubhouse.database.turns import prepare_then_write
from clubhouse.errors import Refusal
from clubhouse.identity.earlier_names import forget, other_names_of, remember_merged
from clubhouse.identity.forgotten import former_name, is_anonymised
from clubhouse.mail.models import QueuedMail
from clubhouse.member_data.declarations import CachedRows, Erasure, MemberFigures, MemberMerge, RowsAboutMember
from clubhouse.member_data.effects import moves_between, moves_in_words, stored_figures
from clubhouse.member_data.mentions import (
    Mention,
    SearchMemory,
    admin_log_of,
    find_mentions,
    names_of,
    replace_mentions,
    rewrite,
)
from clubhouse.member_data.merge_preview import MergePreview, combined, preview_merge
from clubhouse.member_data.registered import Relation, member_data_in_lock_order, relations
from clubhouse.member_data.uploads import discard_uploads_naming
from clubhouse.models import EmailChoice, ForgottenName, ImportChange, Member, Notice, StatedDetails
from clubhouse.rules.names import sign_in_name
from clubhouse.services.members import lock_as_admin, require_admin, save_members
from clubhouse.submissions.stale_edits import fingerprint, require_unchanged
from clubhouse.tables.questions import ImportQuestions

# Nobody chooses which record to keep by these.
_BOOKKEEPING = (EmailChoice, ForgottenName, ImportChange, Notice, QueuedMail, StatedDetails)


def holdings(member: Member) -> Counter[str]:
    """How many rows of each sort are about them, by the name of their file in the download, with spaces for hyphens."""
    counts: Counter[str] = Counter()
    for relation, how in _relations_worth_counting():
        counts[how.file.replace("-", " ")] += relation.rows(member).count()
    return counts


def labelled_holdings(member: Member) -> Counter[str]:
    """The same counts, under labels for a person to read."""
    counts: Counter[str] = Counter()
    for relation, how in _relations_worth_counting():
        label = how.label or capfirst(how.file.replace("-", " "))
        counts[str(label)] += relation.rows(member).count()
    return counts


def _relations_worth_counting() -> Iterator[tuple[Relation, RowsAboutMember]]:
    for relation in relations():
        if isinstance(relation.how, RowsAboutMember) and relation.model not in _BOOKKEEPING:
            yield relation, relation.how


def objections_to(kept: Member, gone: Member, by: Member) -> list[str]:
    if kept == gone:
        return [_("Choose two different records.")]
    objections = []
    if gone == by:
        objections.append(_("You are signed in with the record that would go. Keep that one instead."))
    for app_data in member_data_in_lock_order():
        objections += app_data.objections(kept, gone)
    return objections


@contextmanager
def removal_by(admin: Member) -> Iterator[None]:
    """A transaction with no other writer at work, for one who is still an admin. Nobody removes themselves in it."""
    with removing_members(), transaction.atomic():
        lock_as_admin(admin)
        yield


def merge_members(
    *, kept: Member, gone: Member, by: Member, seen: str | None = None, answers: Mapping[str, str] | None = None
) -> list[str]:
    """Everything of `gone` becomes `kept`'s, and `gone` is deleted. Returns notes for the admin on what that did.

    `seen` is the digest of the preview that the admin saw. The merge is refused if it would do anything else.
    `answers` are to the preview's questions, by key.
    """
    require_admin(by)
    searched: SearchMemory = {}

    @keeping_members()
    def prepare() -> MergePreview:
        kept_now, gone_now = _mergeable(kept, gone, by)
        find_mentions(gone_now, [gone_now.name], halves=False, memory=searched)
        return preview_merge(kept=kept_now, gone=gone_now, by=by, answers=answers)

    def write(ahead: MergePreview) -> tuple[MergePreview, MemberMerge, Member]:
        lock_as_admin(by)
        kept_now, gone_now = _mergeable(kept, gone, by)
        preview = preview_merge(kept=kept_now, gone=gone_now, by=by, earlier=ahead, answers=answers)
        changed = _("Nothing was merged, because the effect has changed since you looked. Check it again.")
        require_unchanged(seen=seen, now=preview.digest, message=changed)
        questions = ImportQuestions(given=answers or {})
        merge = MemberMerge(kept_now, gone_now, by, replays=preview.replays, questions=questions, under_lock=True)
        return preview, merge, _join(merge, searched)

    with catching_up_afterwards():
        preview, merge, joined = prepare_then_write(prepare, write, holding=removing_members)
    # The stored figures are the old ones for as long as somebody else's change is being worked out with this one.
    moves = moves_between(preview.before, stored_figures([joined]), joined, without=gone.pk) or preview.moves
    figures = list(moves_in_words(moves)) or [_("No handicap or rating moved.")]
    return [*figures, *preview.sign_in, *merge.notes]


def _mergeable(kept: Member, gone: Member, by: Member) -> list[Member]:
    """Both records as they are now."""
    if objections := objections_to(kept, gone, by):
        raise Refusal(*objections)
    return _read_again([kept, gone])


def _join(merge: MemberMerge, searched: SearchMemory) -> Member:
    with ExitStack() as stack:
        for app_data in member_data_in_lock_order():
            stack.enter_context(app_data.merging(merge))
        _read_again([merge.kept, merge.gone], lock=True)
        # Somebody may have put both on one card before the rows were locked.
        kept, gone = _mergeable(merge.kept, merge.gone, merge.by)
        replace_mentions(gone, [gone.name], kept.name, halves=False, memory=searched)
        for relation in relations():
            _move(relation, kept, gone)
        admin_log_of(gone).update(object_id=str(kept.pk))
        joined = combined(kept, gone)
        remember_merged(joined, gone)
        if is_anonymised(joined):
            forget(joined, other_names_of(joined))
            joined.other_names.all().delete()
            StatedDetails.objects.filter(member=joined).delete()
        gone.delete()
        joined.save()
    # The watchers are told last, so that they do not replay what the apps have just replayed.
    save_members([joined])
    return joined


def mentions_to_erase(member: Member, searched: SearchMemory | None = None) -> list[Mention]:
    """Every place where their name, or a word of it, is written."""
    return find_mentions(member, _every_name_of(member), halves=True, erasing=True, memory=searched)


def digest_of_mentions(mentions: Sequence[Mention]) -> str:
    return fingerprint(sorted(mention.key for mention in mentions))


def anonymise_member(
    *, member: Member, by: Member, ticked: Collection[str] | None = None, seen: str | None = None
) -> list[str]:
    """Their scores and games stay, under a name that says nothing. Returns notes for the admin on what that did.

    `ticked` has the keys of the mentions to replace. Without it, those that are surely theirs are. `seen` is the
    digest of the mentions that the admin saw, and it is refused if there are others now.
    """
    require_admin(by)
    if member == by:
        raise Refusal(_("You cannot anonymise yourself, so that the club always has an admin. Ask another admin."))
    searched: SearchMemory = {}

    @keeping_members()
    def prepare() -> Erasure:
        [now] = _read_again([member])
        ahead = Erasure(now)
        for app_data in member_data_in_lock_order():
            app_data.prepare_anonymising(ahead)
        mentions_to_erase(now, searched)
        return ahead

    def write(ahead: Erasure) -> tuple[Erasure, set[str], MemberFigures]:
        lock_as_admin(by)
        [now] = _read_again([member])
        erasure = Erasure(now, replays=ahead.replays, under_lock=True)
        names, before = _every_name_of(now), stored_figures([now])
        _erase(erasure, ticked, seen, searched)
        return erasure, names, before

    with catching_up_afterwards():
        erasure, names, before = prepare_then_write(prepare, write, holding=removing_members)
        discard_uploads_naming(names)
    moves = moves_between(before, stored_figures([member]), member)
    return [*moves_in_words(moves), *erasure.notes]


def _erase(erasure: Erasure, ticked: Collection[str] | None, seen: str | None, searched: SearchMemory) -> None:
    with ExitStack() as stack:
        for app_data in member_data_in_lock_order():
            stack.enter_context(app_data.anonymising(erasure))
        [member] = _read_again([erasure.member], lock=True)
        _erase_mentions(erasure, ticked, seen, searched)
        blank = _erase_details(member, erasure)
    save_members([blank])
    discard_every_answer()


def _erase_mentions(erasure: Erasure, ticked: Collection[str] | None, seen: str | None, searched: SearchMemory) -> None:
    mentions = mentions_to_erase(erasure.member, searched)
    changed = _("Nothing was changed, because the mentions of their name have changed. Check them again.")
    require_unchanged(seen=seen, now=digest_of_mentions(mentions), message=changed)
    chosen = [mention for mention in mentions if (mention.sure if ticked is None else mention.key in ticked)]
    if clashing := rewrite(chosen, former_name(erasure.member)):
        raise Refusal(
            _("“%(text)s” would then have the same name as another. Rename it first, or leave it unticked.")
            % {"text": clashing[0].written}
        )
    erasure.rewritten = [mention.place for mention in chosen]
    if replaced := len(chosen):
        words = ngettext("%(count)s mention was replaced.", "%(count)s mentions were replaced.", replaced)
        erasure.notes.append(words % {"count": replaced})
    if left := len(mentions) - len(chosen):
        words = ngettext("%(count)s mention was left as it is.", "%(count)s mentions were left as they are.", left)
        erasure.notes.append(words % {"count": left})


def _every_name_of(member: Member) -> set[str]:
    return (names_of(member) | other_names_of(member)) - {former_name(member)}


def _erase_details(member: Member, erasure: Erasure) -> Member:
    forget(member, _every_name_of(member))
    admin_log_of(member).delete()
    for relation in relations():
        if isinstance(relation.how, RowsAboutMember) and relation.how.private:
            relation.rows(member).delete()
    name = former_name(member)
    taken = set(Member.objects.exclude(pk=member.pk).values_list("username", flat=True))
    blank = Member(
        pk=member.pk,
        name=name,
        username=sign_in_name(name, taken),
        is_active=False,
        starting_handicap=member.starting_handicap,
        born=erasure.born,
        gender=erasure.gender,
    )
    blank.set_unusable_password()
    blank.save()
    return blank


def _read_again(members: Sequence[Member], *, lock: bool = False) -> list[Member]:
    rows = Member.objects.select_for_update() if lock else Member.objects.all()
    now = rows.order_by("pk").in_bulk([member.pk for member in members])
    if len(now) < len(members):
        raise Refusal(_("That record has just been merged or deleted."))
    return [now[member.pk] for member in members]


def _move(relation: Relation, kept: Member, gone: Member) -> None:
    how, rows = relation.how, relation.rows(gone)
    if isinstance(how, CachedRows):
        rows.delete()
    elif isinstance(how, RowsAboutMember) and how.once_per is not None:
        for row in relation.rows(kept):
            rows.filter(**{name: getattr(row, name) for name in how.once_per}).delete()
    rows.update(**{relation.field: kept})
