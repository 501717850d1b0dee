"""An admin on a phone pastes the members, shares the join link and approves those who use it."""

from playwright.sync_api import expect

from clubhouse.models import Member
from tests.browser.conftest import sign_in
from tests.build import PASSWORD
from tests.clubhouse.joining import asked

# Whatever can be tapped and is smaller than a finger.
SMALL_TARGETS = """[...document.querySelectorAll(":is(main, .trail) :is(a, button, input, select, summary)")]
    .filter((each) => each.checkVisibility())
    .filter((each) => Math.min(each.offsetWidth, each.offsetHeight) < 48)
    .map((each) => each.outerHTML)"""


def test_from_pasted_names_to_a_member_signing_in(visit, cast, imports_in_this_process):
    admin, eve = visit(cast.admin, phone=True), visit(phone=True)
    admin.goto("/members/")
    admin.get_by_role("link", name="Add members").click()
    admin.get_by_label("A name and a handicap").fill("Eve Hart 18.4\nFay Moss +1.2")
    admin.get_by_role("button", name="Preview").click()
    admin.get_by_role("button", name="Import", exact=True).click()
    admin.get_by_role("link", name="Share the join link").click()
    admin.get_by_role("button", name="Make the link").click()
    admin.get_by_role("button", name="Copy").click()

    eve.goto(admin.get_by_label("The link", exact=True).input_value())
    eve.get_by_label("Your full name").fill("Eve Hart")
    eve.get_by_label("Choose a password").fill(PASSWORD)
    eve.get_by_label("The password again").fill(PASSWORD)
    eve.get_by_role("button", name="Send my request").click()
    expect(eve.get_by_role("heading", name="Waiting for an admin")).to_be_visible()
    asked("Gil Ray")

    admin.goto("/")
    admin.get_by_role("link", name="2 requests to join").click()
    admin.get_by_label("Tick them all").check()
    admin.get_by_role("button", name="Approve").click()
    expect(admin.get_by_text("Eve Hart and Gil Ray can now sign in.")).to_be_visible()

    eve.get_by_role("link", name="Check again").click()
    expect(eve.get_by_role("heading", name="You can sign in")).to_be_visible()
    eve.get_by_role("link", name="Sign in").click()
    sign_in(eve, "Eve Hart")
    expect(eve.get_by_text("18.4").first).to_be_visible()

    # Django admin, on the same phone.
    fay = Member.objects.get(name="Fay Moss")
    pages = [f"member/{fay.pk}/change/", f"member/{fay.pk}/delete/", f"tee/{cast.white.pk}/change/", "club/1/change/"]
    for page in [*pages, f"course/{cast.white.course_id}/change/", "course/", "member/?is_active__exact=1"]:
        admin.goto(f"/admin/clubhouse/{page}")
        assert (page, admin.evaluate(SMALL_TARGETS)) == (page, [])
    admin.get_by_role("row", name="Fay Moss").get_by_role("checkbox").check()
    expect(admin.get_by_role("button", name="Go")).to_be_in_viewport()
    admin.get_by_label("Action:").select_option("password_links")
    admin.get_by_role("button", name="Go").click()
    expect(admin.get_by_text("Fay Moss signs in as fay.moss")).to_be_visible()
