"""Every form that the site posts, with answers that it accepts. The tests of double taps and stale edits walk this."""

from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urljoin, urlsplit

from django.urls import resolve

from clubhouse import registry
from clubhouse.mail.models import QueuedMail
from clubhouse.mail.troubles import Trouble
from clubhouse.models import Member, Tee
from clubhouse.services.links import path_for, send_links
from clubhouse.services.notices.choices import EVERYTHING, choose_emails
from clubhouse.tables.jobs import Answers, Job
from handicaps.models import DatedOptions
from handicaps.services.rounds import delete_round
from matches.models import Card, Competition
from matches.services.access import Scorer
from matches.services.finishing import finish_card
from ratings.models import Game
from ratings.services.calculations import keep_calculation
from ratings.services.games import delete_game
from tests import build, pages, routes
from tests.matches import days, games
from tests.ratings import club as chess

NEW_PASSWORD = "a-long-walk-spoiled"
NEW_PASSWORDS = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
FIRST_PASSWORDS = {"password": NEW_PASSWORD, "password_again": NEW_PASSWORD}
COMPETITION, EVENT = "/competitions/{competition}/", "/chess/events/{chess_event}/"
CHESS_LIST, CHESS_GAME = "/chess/lists/{chess_list}/", "/chess/games/{chess_game}/"
ADMIN = "/admin/clubhouse/"


@dataclass(frozen=True)
class Form:
    """`route` names where it is posted to, and `page` is where it is. The club is that of `routes.things`.

    `first` readies the club, and may return more names for the page and the answers. A form that edits something has
    `rival`: answers that someone else might save on the same page. `before` is what the same browser does first.
    """

    route: str
    page: str
    answers: dict = field(default_factory=dict)
    by: str | None = "admin"
    first: Callable | None = None
    rival: dict | None = None
    before: Callable | None = None


class OpenForm:
    """A form as one browser has it."""

    def __init__(self, form, client, named):
        self.client, self.named = client, named
        if form.before:
            form.before(client, named)
        page = client.get(form.page.format_map(named), follow=True)
        self.route, self.url = form.route, page.request["PATH_INFO"] + "?" + page.request["QUERY_STRING"]
        self.read(page)

    def read(self, page):
        targets = [
            (target, element) for target, element in posting_forms(page, self.url) if route_of(target) == self.route
        ]
        assert targets, f"{self.url} has no form for {self.route}"
        self.target, self.element = targets[0]

    def send(self, answers):
        values = pages.values_of(self.element)
        for box in self.element.select("[type=checkbox]"):
            if ticked := self.ticked(box):
                values[box["name"]] = ticked
        for name, answer in answers.items():
            values[name] = answer.format_map(self.named) if isinstance(answer, str) else answer
        return self.client.post(self.target, {name: value for name, value in values.items() if value is not None})

    def ticked(self, box):
        boxes = self.element.select(f"[type=checkbox][checked][name='{box.get('name')}']")
        return [each.get("value", "on") for each in boxes]


def posting_forms(page, url):
    """Each form of a page, with each address that it can be posted to."""
    for form in pages.soup(page).select("form[method=post]"):
        actions = [each["formaction"] for each in form.select("button[formaction]")] or [form.get("action") or ""]
        yield from ((urljoin(url, action), form) for action in actions)


def route_of(address):
    return resolve(urlsplit(address).path).view_name


def club_for(form, cast):
    """What the form's page and answers name."""
    rows = [row for row in routes.ROUTES if row[0].split("/")[1] == form.page.split("/")[1]]
    named = routes.things(cast, rows) | {"bob": cast.bob.pk, "carol": cast.carol.pk}
    if form.first:
        named |= form.first(cast, named) or {}
    return named


def a_password_link(cast, named):
    return {"link": path_for(cast.bob).strip("/")}


def a_day_with_no_game(cast, named):
    """Today's game has registered its players already."""
    return {"tomorrow": build.days_ago(-1).isoformat()}


def no_emails(cast, named):
    choose_emails(member=cast.admin, wanted={EVERYTHING: False})


def a_waiting_mail(cast, named):
    send_links(members=[cast.ann], site="http://testserver")
    QueuedMail.objects.update(trouble=Trouble.PUT_OFF, tries=1)


def no_failed_mail(cast, named):
    """The scene has one for the list of outgoing email, and the health page would rightly show it as an error."""
    QueuedMail.objects.failed().delete()


def an_admin_with_an_address(cast, named):
    Member.objects.filter(pk=cast.admin.pk).update(email="dave@example.org")


def a_change_to_come(cast, named):
    starts_on = build.days_ago(-7)
    DatedOptions.objects.create(starts_on=starts_on, options_text="rounding=before")
    return {"to_come": starts_on.isoformat()}


def a_deleted_round(cast, named):
    delete_round(round_id=named["round"], by=cast.ann)


def a_mistyped_slope(cast, named):
    Tee.objects.filter(pk=named["tee"]).update(slope=125)


def a_dispute(cast, named):
    card = Card.objects.get(pk=named["card"])
    games.send(games.guest(card), card, games.edit(value=7, phone="b"))
    return {"edit": card.edits.last().pk}


def a_match(cast, named):
    return {"card": games.start(cast.white, [cast.ann, cast.bob], format="match").pk}


def a_four_ball(cast, named):
    return {"four_ball": games.start(cast.white, [cast.ann, cast.bob, "Gil", "Hal"], "match", "betterball").pk}


def a_finished_card(cast, named):
    card = games.start(cast.white, [cast.ann, cast.bob])
    games.score(card, {"1": [5] * 18, "2": [6] * 18})
    finish_card(card_id=card.pk, store_for=[1, 2], scorer=Scorer(cast.ann))
    return {"card": card.pk}


def some_scores(cast, named):
    days.score(Competition.objects.get(pk=named["competition"]), cast.carol, {1: [5] * 18})


def a_closed_competition(cast, named):
    some_scores(cast, named)
    days.close(Competition.objects.get(pk=named["competition"]), cast.carol)


def take_own_entry_out(client, named):
    client.post(COMPETITION.format_map(named) + "my-entry/")


def a_pairs_competition(cast, named):
    players = [cast.ann, cast.bob, "Gil", "Hal"]
    return {"competition": days.create(cast.carol, cast.white, players, pairing="betterball").pk}


def a_kept_calculation(cast, named):
    figures = {"before": 1500, "after": 1510, "games": 1, "system": "fide"}
    keep_calculation(
        member=cast.admin,
        name="",
        summary="1500 to 1510",
        query="rating=1500",
        next_query="rating=1510",
        figures=figures,
    )


def a_deleted_game(cast, named):
    delete_game(game_id=Game.objects.get().pk, by=cast.admin)


def an_empty_list(cast, named):
    return {"chess_list": chess.rating_list(name="Rapid").pk}


def a_checked_file(cast, named):
    job = Job.create(kind=registry.kinds["members"], source="new.csv", chunks=[b"name\nEve Hart\n"], by=cast.admin)
    job.start(Answers())
    return {"job": job.token}


def a_namesake(cast, named):
    build.member("Bob Young", password=None)


def a_spare_tee(cast, named):
    return {"tee": cast.nine.pk, "course": cast.nine.course_id}


ACCOUNTS = [
    Form("sign-in", "/sign-in/", {"username": "Ann Lee", "password": build.PASSWORD}, by=None),
    Form("sign-out", "/account/"),
    Form("forgotten-password", "/password/forgotten/", {"name": "Ann Lee"}, by=None),
    Form("choose-password", "/{link}/", NEW_PASSWORDS, by=None, first=a_password_link),
    Form("change-password", "/account/password/", {"old_password": build.PASSWORD, **NEW_PASSWORDS}),
    Form("email-choices", "/account/emails/", {"digest": "on"}, first=no_emails, rival={"results": "on"}),
    Form("unsubscribe", "/unsubscribe/{unsubscribe_key}/", by=None),
    Form("mail-retry", "/mail/?show=waiting", first=a_waiting_mail),
    Form("mail-discard", "/mail/?show=waiting", first=a_waiting_mail),
    Form("mail-test", "/mail/", first=an_admin_with_an_address),
    Form("join", "/join/{join_key}/", {"name": "Gil Ray", **FIRST_PASSWORDS}, by=None),
    Form("paste-members", "/members/add/", {"pasted": "Eve Hart"}),
    Form("back-up-now", "/health/", first=no_failed_mail),
    Form("join-link", "/members/join-link/"),
    Form("join-requests", "/members/requests/", {"ticked": "{join_request}:", "decline": "1"}),
    Form("join-request", "/members/requests/{join_request}/", {"decline": "1"}),
    Form("merge-member", "/members/{member}/merge/?other={bob}"),
    Form("member-details", "/members/{member}/details/", {"phone": "07700 900123"}, rival={"category": "Junior"}),
    Form("invite-member", "/members/{member}/invite/"),
    Form("anonymise-member", "/members/{member}/anonymise/", {"name": "Ann Lee"}),
    Form("import", "/import/members/", {"pasted": "name\nEve Hart"}),
    Form("import-job", "/imports/{job}/", {"store": "1"}, first=a_checked_file),
    Form("undo-import", "/files/imports/{past_import}/undo/"),
    Form("answer-duplicate", "/duplicates/", {"answer": "two"}, first=a_namesake),
]
NEW_TEE = {"name": "Blue", "rating": "70.1"}
DELETE_TICKED_COURSE = {"action": "delete_selected", "_selected_action": "{course}", "post": "yes"}
DJANGO_ADMIN = [
    Form(f"admin:clubhouse_{route}", ADMIN + page, answers, **more)
    for route, page, answers, more in [
        ("club_change", "club/1/change/", {"name": "Heath Club"}, {"rival": {"time_zone": "UTC"}}),
        ("member_add", "member/add/", {"name": "Eve Hart"}, {}),
        ("member_change", "member/{bob}/change/", {"number": "31"}, {"rival": {"email": "bob@example.org"}}),
        ("member_changelist", "member/", {"action": "password_links", "_selected_action": "{member}"}, {}),
        ("member_delete", "member/{bob}/delete/", {}, {}),
        ("course_add", "course/add/", {"name": "Kestrel Downs"}, {}),
        ("course_change", "course/{course}/change/", {"name": "Old Heath"}, {"rival": {"retired": "on"}}),
        ("course_changelist", "course/", DELETE_TICKED_COURSE, {"first": a_spare_tee}),
        ("course_delete", "course/{course}/delete/", {}, {"first": a_spare_tee}),
        ("course_pictures", "course/{course}/pictures/", {"remove": "1"}, {}),
        ("tee_add", "tee/add/?copy={tee}", NEW_TEE, {}),
        ("tee_change", "tee/{tee}/change/", {"slope": "125"}, {"rival": {"length_3": "180"}}),
        ("tee_delete", "tee/{tee}/delete/", {}, {"first": a_spare_tee}),
    ]
]
HANDICAPS = [
    Form("log-round", "/rounds/new/?member={member}", {f"h{hole}": "5" for hole in range(1, 19)}),
    Form("edit-round", "/rounds/{round}/edit/", {"score": "91"}, rival={"putts": "30"}),
    Form("delete-round", "/rounds/{round}/delete/"),
    Form("restore-round", "/rounds/{round}/", first=a_deleted_round),
    Form("compare", "/members/{member}/compare/", {"system": "usga"}),
    Form("decide", "/members/{member}/decide/?action=penalty", {"amount": "25", "reason": "No card"}),
    Form("decide-for-several", "/handicaps/review/decide/?member={member}", {"amount": "-1", "reason": "Review"}),
    Form("member-official-indexes", "/members/{member}/official-index/", {"index": "18.4"}),
    Form(
        "correct-official-index",
        "/members/{member}/official-index/{official_index}/",
        {"index": "18.4"},
        rival={"index": "18.5"},
    ),
    Form("official-settings", "/handicaps/official/settings/", {"stale_after": "7"}, rival={"stale_after": "30"}),
    Form("pcc", "/decisions/pcc/", {"course": "{course}", "reason": "Wind"}),
    Form("reverse-decision", "/decisions/{decision}/reverse/", {"reason": "A mistake"}),
    Form("correct-tee", "/courses/tees/{tee}/correct/", first=a_mistyped_slope),
    Form("choose-system", "/handicaps/system/", {"system": "usga"}, rival={"system": "classic"}),
    Form("name-marker", "/rounds/{unsigned}/marker/", {"marker": "{carol}"}),
    Form("sign-round", "/rounds/{unsigned}/sign/", by="bob"),
    Form("marker-link", "/m/{marker_key}/", {"name": "Gil Ray"}, by=None),
    Form("register-round", "/rounds/register/", {"date": "{tomorrow}"}, first=a_day_with_no_game),
    Form("cancel-registration", "/rounds/register/", by="ann"),
    Form(
        "rounds-to-check", "/decisions/rounds/", {"rounds": "{unsigned_tick}", "verdict": "accepted", "reason": "Seen"}
    ),
    Form("rounds-decided", "/decisions/rounds/decided/", {"rounds": "{dismissed_tick}", "reason": "A mistake"}),
    Form("marker-rules", "/handicaps/markers/", {"marker": "1"}, rival={"registration": "0"}),
]
CARDS = [
    Form("new-card", "/cards/new/", {"course": "{course}"}),
    Form("change-options", "/handicaps/region/change/", {"rounding": "before"}, rival={"singles_allowance": "90"}),
    Form("take-back-options", "/handicaps/region/take-back/?from={to_come}", first=a_change_to_come),
    Form("match-rules", "/cards/rules/", {"match_play_counts": None}),
    Form("card", "/cards/{card}/", {"scores_2": "5"}),
    Form("change-card", "/cards/{card}/change/", {"handicap_2": "12"}, rival={"starting_hole": "10"}),
    Form("swap-partners", "/cards/{four_ball}/partners/", {"sides": "0-1-0-1"}, first=a_four_ball),
    Form("share-card", "/cards/{card}/share/"),
    Form("concede", "/cards/{card}/concede/", {"side": "1"}, first=a_match),
    Form("pick-score", "/cards/{card}/", {"chosen": "{edit}"}, first=a_dispute),
    Form("finish-card", "/cards/{card}/finish/"),
    Form("reopen-card", "/cards/{card}/", first=a_finished_card),
    Form("confirm-round", "/cards/{card}/", by="bob", first=a_finished_card),
    Form("discard-card", "/cards/{other_card}/finish/"),
]
COMPETITIONS = [
    Form("new-competition", "/competitions/new/", {"name": "Medal"}),
    Form("enter", "/competitions/{private}/"),
    Form("take-entry-out", COMPETITION + "my-entry/", by="ann"),
    Form("put-entry-back", COMPETITION + "my-entry/", by="ann", before=take_own_entry_out),
    Form("change-competition", COMPETITION + "change/", {"name": "Autumn Cup"}, rival={"prizes": "5"}),
    Form("write-to-entrants", COMPETITION + "write/", {"text": "Spring Cup: 09:30"}),
    Form("share-board", "/competitions/{private}/share/"),
    Form("add-players", COMPETITION + "entries/add/", {"guests": "Hal, 12"}),
    Form("entries", COMPETITION + "entries/", {"side_1": "1", "side_3": "1"}, first=a_pairs_competition),
    Form("take-player-out", COMPETITION + "entries/2/take-out/"),
    Form("entry", COMPETITION + "entries/1/", {"handicap": "12"}, rival={"status_1": "withdrawn"}),
    Form("new-competition-round", COMPETITION + "rounds/new/"),
    Form("competition-round", COMPETITION + "rounds/1/", {"part": "front"}, rival={"part": "back"}),
    Form("draw", "/competitions/{private}/rounds/1/draw/"),
    Form("groups", COMPETITION + "rounds/1/groups/", {"time_1": "09:00"}, rival={"hole_1": "10"}),
    Form("regroup", COMPETITION + "rounds/1/groups/", {"names": "1-1-0", "to": "new"}),
    Form("print-cards", COMPETITION + "organise/"),
    Form("start-play", COMPETITION + "organise/"),
    Form("paper-card", COMPETITION + "rounds/1/groups/1/", {"1_0": "5"}),
    Form("close-competition", COMPETITION + "close/", first=some_scores),
    Form("scores-to-post", COMPETITION + "scores-to-post/", first=a_closed_competition),
    Form("reopen-competition", COMPETITION + "organise/", first=a_closed_competition),
    Form("delete-competition", COMPETITION + "delete/"),
]
CHESS = [
    Form("chess-keep", "/chess/calculator/?rating=1500&o1=1600&r1=win"),
    Form("chess-forget", "/chess/calculator/", first=a_kept_calculation),
    Form("chess-new-list", "/chess/lists/new/", {"name": "Blitz"}),
    Form("chess-list-settings", CHESS_LIST + "settings/", {"name": "Main"}, rival={"system": "glicko2"}),
    Form("chess-delete-list", CHESS_LIST + "settings/", first=an_empty_list),
    Form("chess-start", CHESS_LIST + "start/?member={bob}", {"rating": "1600"}, rival={"rating": "1700"}),
    Form("chess-record", "/chess/games/new/", {"opponent": "{bob}", "colour": "white", "outcome": "won"}),
    Form("chess-confirm", CHESS_GAME, by="ann"),
    Form("chess-dispute", CHESS_GAME, by="ann"),
    Form("chess-correct", CHESS_GAME + "correct/", {"result": "0-1"}, rival={"date": "2020-01-01"}),
    Form("chess-delete", CHESS_GAME),
    Form("chess-restore", CHESS_GAME, first=a_deleted_game),
    Form("chess-new-event", CHESS_LIST + "events/new/", {"name": "Open"}),
    Form("chess-change-event", EVENT + "change/", {"name": "Shield"}, rival={"starts_on": "2020-01-01"}),
    Form("chess-round", EVENT + "rounds/1/", {"white_1": "{member}", "black_1": "{bob}", "new_1": "1-0"}),
    Form("chess-pair", EVENT),
    Form("chess-withdraw", EVENT + "withdraw/", {"player": "{bob}"}),
    Form("chess-finish", EVENT),
    Form("chess-delete-event", EVENT + "delete/"),
]


FORMS = [*ACCOUNTS, *DJANGO_ADMIN, *HANDICAPS, *CARDS, *COMPETITIONS, *CHESS]
