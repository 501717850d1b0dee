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
from clubhouse.services.notices.clearing import clear_old_notices, clear_untrue_notices
from clubhouse.services.notices.silence import is_telling
from clubhouse.services.notices.telling import tell
from clubhouse.services.notices.words import in_words
from clubhouse.services.orphans import delete_orphans
from clubhouse.undo.undoing import undo_import
from matches.models import Card
from matches.services.notices.waiting import UNFINISHED
from ratings.services.games import delete_game
from ratings.services.lists import delete_list
from tests import build, told
from tests.matches import games
from tests.notices.kinds import START, titles
from tests.ratings import club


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


def test_what_was_dealt_with_silently_stops_being_counted_within_the_hour(cast):
    for member in (cast.ann, cast.bob):
        tell(UNFINISHED, [member], about=games.start(cast.white, [member]))
    Card.objects.filter(created_by=cast.ann).update(finished_at=timezone.now())
    clear_untrue_notices.call()
    assert [each.member for each in Notice.objects.all()] == [cast.bob]


def test_a_merge_leaves_no_notice_that_is_counted_and_not_shown(cast):
    standard, twin = club.rating_list(), build.member("Ann Leigh")
    delete_game(game_id=_game_that_both_know_of(standard, cast.ann, twin).pk, by=cast.carol)
    assert told.unread() == 2
    merge_members(kept=cast.ann, gone=twin, by=cast.admin)
    assert told.unread() == 0


def test_a_rating_list_that_is_deleted_takes_its_notices(cast):
    standard = club.rating_list()
    delete_game(game_id=_game_that_both_know_of(standard, cast.ann, cast.bob).pk, by=cast.carol)
    assert told.unread() == 2
    delete_list(list_id=standard.pk, by=cast.carol)
    assert told.unread() == 0


def _game_that_both_know_of(rating_list, white, black):
    game = club.play(rating_list, white, black, when=0)
    told.all_read()
    return game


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
