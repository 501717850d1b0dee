"""What each form answers in the pseudo-language, when it is sent blank, sent properly, and sent again."""

from copy import deepcopy

import pytest
from django.core import mail
from django.db import transaction
from django.test import Client

from clubhouse.background.worker import run_next_job
from clubhouse.models import Club
from clubhouse.tables.jobs import Job, jobs_folder
from tests.forms import FORMS, OpenForm, club_for
from tests.language.reading import Untranslated, peoples_own_words, typed_phrases

pytestmark = pytest.mark.sweep


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.route)
def test_a_forms_errors_and_messages_are_translated(cast, pseudo_language, signed_in, monkeypatch, settings, form):
    settings.EMAIL_HOST = "mail.example.org"
    monkeypatch.setattr(Job, "hand_over", lambda job, lock, *, dry_run: job.work(dry_run=dry_run))
    with Club.current().conventions.applied():
        named = club_for(form, cast)
    page = OpenForm(form, signed_in(getattr(cast, form.by)) if form.by else Client(), named)
    # A form may delete or rename what its answer then names.
    found, before = Untranslated(), typed_phrases()

    if "job" in named:
        before.update((jobs_folder() / named["job"] / "upload").read_text().splitlines())

    def read(how, response):
        if response.status_code == 302:
            response = page.client.get(response["Location"], follow=True)
        typed = [line for answer in form.answers.values() if answer for line in answer.splitlines()]
        found.read(f"{form.route}, {how}", response, peoples_own_words([*before, *typed]))

    cookies = deepcopy(page.client.cookies)
    with transaction.atomic():
        boxes = page.element.select("input[name]:not([type=hidden]), select[name], textarea[name]")
        read("sent blank", page.send({box["name"]: "" for box in boxes}))
        transaction.set_rollback(True)
    page.client.cookies = cookies
    read("sent", page.send(form.answers))
    read("sent again", page.send(form.answers))
    while run_next_job("mail"):
        pass
    for email in mail.outbox:
        found.read_texts(f"{form.route}, its email", [email.subject, *email.body.splitlines()], peoples_own_words())
    found.require_none()
