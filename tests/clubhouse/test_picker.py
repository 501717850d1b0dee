"""The person picker's field, and the route that it asks."""

import pytest
from bs4 import BeautifulSoup
from django import forms

from clubhouse.forms.picker import Guest, PersonField
from clubhouse.models import Member
from tests.matches import games
from tests.pages import values_of


@pytest.fixture
def people(cast):
    names = {"zoe": "Zoë Ångström", "john1": "John Smith", "john2": "John Smith", "joann": "Joann Leeson"}
    made = {key: Member.objects.create(username=key, name=name) for key, name in names.items()}
    made["left"] = Member.objects.create(username="left", name="Gone Away", is_active=False)
    # One member's number is another's id.
    made["john1"].number = str(made["zoe"].pk)
    made["john1"].save()
    return made


def form_of(data=None, initial=None, **options):
    form = forms.Form(data, initial={"who": initial})
    form.fields["who"] = PersonField(**options)
    return form


def drawn(form):
    return BeautifulSoup(str(form["who"]), "html.parser")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("zoe angstrom", "zoe"),
        ("  ÅNGSTRÖM,  Zoë ", "zoe"),
        ("angstrom", "zoe"),
        ("John Smith (john2)", "john2"),
    ],
)
def test_a_typed_name_is_resolved(people, typed, meant):
    form = form_of({"who": "", "who_name": typed})
    assert form.is_valid()
    assert form.cleaned_data["who"] == people[meant]


def test_an_id_is_an_id_and_a_typed_number_is_a_member_number(people):
    number = str(people["zoe"].pk)
    for data, meant in [({"who": number}, "zoe"), ({"who_name": number}, "john1")]:
        form = form_of(data)
        assert form.is_valid()
        assert form.cleaned_data["who"] == people[meant]


@pytest.mark.parametrize(
    ("typed", "message", "choices"),
    [
        ("john smith", "could be more than one person", ["john1", "john2"]),
        ("Ann Lees", "only part of a name", ["joann"]),
        ("Zoe Angstrum", "is called “Zoe Angstrum”", ["zoe"]),
        ("<b>Xq</b>", "is called “<b>Xq</b>”", []),
        ("100%", "is called “100%”", []),
        (",", "is called “,”", []),
        ("Gone Away", "Gone Away has left the club.", []),
    ],
)
def test_a_doubtful_name_is_kept_and_asked_about(people, typed, message, choices):
    form = form_of({"who_name": typed})
    assert message in form.errors["who"][0]
    page = drawn(form)
    assert values_of(page)["who_name"] == typed
    assert [int(each["value"]) for each in page.select("[type=radio]")] == [people[key].pk for key in choices]
    for key in choices:
        answered = form_of(values_of(page) | {"who_choice": people[key].pk})
        assert answered.is_valid()
        assert answered.cleaned_data["who"] == people[key]


def test_a_name_typed_over_a_choice_replaces_it(people):
    sent = values_of(drawn(form_of(initial=people["zoe"])))
    for change, meant in [({}, people["zoe"]), ({"who_name": "Leeson"}, people["joann"]), ({"who_name": ""}, None)]:
        form = form_of(sent | change, initial=people["zoe"], required=False)
        assert form.is_valid()
        assert (form.cleaned_data["who"], form.has_changed()) == (meant, bool(change))


def test_only_those_on_offer_can_be_chosen(people):
    zoe, left = people["zoe"].pk, people["left"].pk
    for who, options, allowed in [
        (left, {}, False),
        (left, {"also": [left]}, True),
        (left, {"former": True}, True),
        (zoe, {"without": [zoe]}, False),
        (zoe, {"among": [left]}, False),
        ("guest", {}, False),
        ("9" * 40, {}, False),
    ]:
        assert form_of({"who": who}, **options).is_valid() == allowed


def test_a_guest_is_a_name_that_is_no_members_or_is_said_to_be_one(people):
    for data, meant in [
        ({"who_name": "Pat Visitor"}, Guest("Pat Visitor")),
        ({"who_name": "Joann Leeson"}, people["joann"]),
        ({"who": "guest", "who_name": "Joann Leeson", "who_shown": "Joann Leeson"}, Guest("Joann Leeson")),
        ({"who": "guest"}, Guest("")),
    ]:
        form = form_of(data, guests=True)
        assert form.is_valid()
        assert form.cleaned_data["who"] == meant
    doubtful = form_of({"who_name": "Leeson"}, guests=True)
    assert [each["value"] for each in drawn(doubtful).select("[type=radio]")] == [str(people["joann"].pk), "guest"]
    assert not form_of({"who_name": "x" * 101}, guests=True).is_valid()


def found(client, **query):
    return [person["label"] for person in client.get("/members/find/", query).json()["people"]]


def test_the_search_ignores_case_and_accents_and_tells_namesakes_apart(cast, people, signed_in):
    client = signed_in(cast.bob)
    assert found(client, q="ÅNGS") == found(client, q="angs zo") == ["Zoë Ångström"]
    assert found(client, q="smi") == [f"John Smith ({people['john1'].number})", "John Smith (john2)"]
    assert found(client, q="ann")[:2] == [cast.ann.name, "Joann Leeson"]
    assert found(client, q="gone") == found(client, q="%") == found(client, q="_") == []
    assert found(client, q="gone", former="1") == ["Gone Away"]
    assert found(client, among=f"{people['zoe'].pk}.{cast.ann.pk}", taken=cast.ann.pk) == ["Zoë Ångström"]


def test_a_longer_name_is_only_a_guess_when_the_one_typed_is_not_on_offer(cast, people, signed_in):
    client = signed_in(cast.bob)

    def verdict(typed, **query):
        answer = client.get("/members/find/", {"q": typed, **query}).json()
        return [each["label"] for each in answer["people"]], answer["isGuess"], answer["notOnOffer"]

    assert verdict("ann lee", taken=cast.ann.pk) == (["Joann Leeson"], True, "Ann Lee cannot be chosen here.")
    assert verdict("gone away") == ([], True, "Gone Away has left the club.")
    assert verdict("john smith", taken=people["john1"].pk) == (["John Smith (john2)"], False, "")


def test_the_search_gives_away_no_email_or_sign_in_name(cast, signed_in):
    Member.objects.create(username="hushhush", name="Quiet Person", email="unlisted@example.org")
    client = signed_in(cast.bob)
    assert found(client, q="hushhush") == found(client, q="unlisted@example.org") == []
    [person] = client.get("/members/find/", {"q": "quiet"}).json()["people"]
    assert person == {"id": person["id"], "label": "Quiet Person", "name": "Quiet Person", "note": ""}


def test_recent_partners_come_first_in_their_own_sport(cast, people, signed_in):
    games.start(cast.white, [cast.ann, people["john2"]])
    games.start(cast.white, [cast.ann, people["joann"], "Guest"])
    client = signed_in(cast.ann)
    assert found(client, sport="golf")[:2] == ["Joann Leeson", "John Smith (john2)"]
    assert found(client, sport="golf", q="john")[0] == "John Smith (john2)"
    assert found(client, sport="chess")[:2] == ["Dave Abbot", "Zoë Ångström"]


def test_the_search_is_bounded(cast, signed_in, django_assert_max_num_queries):
    Member.objects.bulk_create(Member(username=f"m{n}", name=f"Many Member{n}") for n in range(300))
    client = signed_in(cast.ann)
    with django_assert_max_num_queries(6):
        answer = client.get("/members/find/", {"q": "many", "sport": "golf"}).json()
    assert (len(answer["people"]), answer["more"]) == (12, True)
    assert [len(found(client, q="many", page=page)) for page in (1, 2, 3)] == [250, 50, 0]
