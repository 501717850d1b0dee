"""Notices through a merge, an anonymising, an import, an undo and a member's download, and as they grow old."""

import io
from datetime import timedelta
from zipfile import ZipFile

from django.utils import timezone

from clubhouse import registry, sample
from clubhouse.backups.saving import write_backup
from clubhouse.mail.models import QueuedMail
from clubhouse.member_data.changes import anonymise_member, merge_members
from clubhouse.member_data.download import write_download
from clubhouse.models import EmailChoice, Import, Member, Notice, Tee
from clubhouse.services import upkeep
from clubhouse.services.notices import choices
from clubhouse.services.notices.choices import choices_of, choose_emails
from clubhouse.services.notices.clearing import clear_old_notices
from clubhouse.services.notices.silence import is_telling
from clubhouse.services.notices.telling import tell
from clubhouse.services.notices.words import in_words
from clubhouse.services.orphans import delete_orphans
from clubhouse.undo.undoing import undo_import
from tests import build
from tests.notices.kinds import START, titles


def start(cast, members, *partners):
    tell(START, members, about=cast.white, facts={"time": "9", "with": [each.pk for each in partners]})


def partners_told_to(member):
    return [each.wording.detail for each in in_words(Notice.objects.filter(member=member))]


def test_a_merge_moves_notices_and_choices_and_renames_the_member_in_other_peoples(cast):
    twin = build.member("Robert Young")
    start(cast, [cast.ann], twin, cast.carol)
    start(cast, [twin], cast.ann)
    choose_emails(member=twin, wanted={"results": False, "digest": False})
    choose_emails(member=cast.bob, wanted={"results": True})
    merge_members(kept=cast.bob, gone=twin, by=cast.admin)
    assert partners_told_to(cast.ann) == ["Bob Young, Carol Diaz"]
    assert partners_told_to(cast.bob) == ["Ann Lee"]
    assert [key for key, wanted in choices_of(cast.bob).items() if not wanted] == ["digest"]


def test_anonymising_takes_their_notices_and_their_name_from_other_peoples(cast):
    start(cast, [cast.ann, cast.bob], cast.ann)
    choose_emails(member=cast.ann, wanted={"results": False})
    anonymise_member(member=cast.ann, by=cast.admin)
    assert (titles(cast.ann), EmailChoice.objects.count()) == ([], 0)
    assert partners_told_to(cast.bob) == [f"Former member {cast.ann.pk}"]


def test_the_download_and_the_backup_have_them(cast, club_with_mail):
    start(cast, [cast.ann], cast.bob)
    choose_emails(member=cast.ann, wanted={"results": False})
    write_download(cast.ann, download := io.BytesIO())
    with ZipFile(download) as archive:
        assert b"Heath at 9,Bob Young" in archive.read("notices-in-words.csv")
        assert b"tests.start" in archive.read("notices.csv")
        assert b"results" in archive.read("email-choices.csv")
    write_backup(backup := io.BytesIO())
    with ZipFile(backup) as archive:
        names = " ".join(archive.namelist()).lower()
    assert ("notice" in names, "emailchoice" in names, "queuedmail" in names) == (True, True, False)


def test_an_import_its_undo_and_a_whole_recalculate_tell_nobody(cast, monkeypatch):
    telling = []
    monkeypatch.setattr(registry, "member_watchers", [lambda members: telling.append(is_telling())])
    monkeypatch.setattr(registry, "recalculators", [lambda stale_only: telling.append(is_telling()) or 0])
    build.load("members", "name,number\nEve Hart,\nBob Young,12", by=cast.admin)
    start(cast, Member.objects.filter(name="Eve Hart"))
    undo_import(import_id=Import.objects.get().pk, by=cast.admin)
    upkeep.recalculate()
    assert len(telling) >= 3
    assert not any(telling)
    # Having been told something is no reason for a member to stay.
    assert not Member.objects.filter(name="Eve Hart").exists()
    upkeep.recalculate(stale_only=True)
    assert telling[-1]


def test_a_notice_about_a_deleted_record_is_not_shown_and_cannot_pass_to_another(cast):
    start(cast, [cast.ann])
    Tee.objects.filter(pk=cast.white.pk).delete()
    assert titles(cast.ann) == []
    delete_orphans()
    assert not Notice.objects.exists()


def test_old_notices_are_cleared_away(cast):
    start(cast, [cast.ann, cast.bob])
    for member, days in ((cast.ann, 91), (cast.bob, 89)):
        Notice.objects.filter(member=member).update(told_at=timezone.now() - timedelta(days))
    clear_old_notices.call()
    assert [each.member for each in Notice.objects.all()] == [cast.bob]


def test_the_sample_club_has_a_few_and_emails_nobody(db, club_with_mail, monkeypatch):
    monkeypatch.setattr(choices, "_gets_email_unasked", lambda member: True)
    sample.build()
    anns = in_words(Notice.objects.filter(member__username="ann.ashdown"))
    assert {each.kind.topic.key for each in anns} >= {"digest", "results", "waiting"}
    assert not QueuedMail.objects.exists()
