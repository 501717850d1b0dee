from playwright.sync_api import expect

from clubhouse.models import Course


def test_creating_a_course_with_two_tees(visit, cast):
    page = visit(cast.admin)
    page.goto("/courses/")
    page.get_by_role("link", name="Add a course").click()
    page.get_by_label("Name").fill("Kestrel Downs")
    page.get_by_role("button", name="Save and enter its first tee").click()

    expect(page.get_by_role("heading", name="Add tee")).to_be_visible()
    page.get_by_label("Name").fill("White")
    page.get_by_label("Number of holes").select_option("9")
    expect(page.get_by_label("Hole 10 par")).to_be_hidden()
    page.get_by_label("Rating or SSS").fill("35.4")
    page.get_by_label("Hole 1 par").click()
    for value in ["5", "", "3", *[""] * 6, *"123456788"]:
        page.keyboard.type(value)
        page.keyboard.press("Enter")
    page.get_by_role("button", name="Save and copy").click()
    expect(page.get_by_text("Stroke index 8 is on holes 8 and 9.")).to_be_visible()
    page.get_by_label("Hole 9 stroke index").fill("9")
    page.get_by_role("button", name="Save and copy").click()

    expect(page.get_by_text("starts as a copy")).to_be_visible()
    page.get_by_label("Name").fill("Red")
    page.get_by_label("Rating or SSS").fill("36.1")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Kestrel Downs, Red is saved")).to_be_visible()
    white, red = Course.objects.get(name="Kestrel Downs").tees.all()
    assert [hole.par for hole in white.card] == [5, 4, 3, 4, 4, 4, 4, 4, 4]
    assert red.card == white.card
