import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from clubhouse.models import HolePicture
from clubhouse.services import pictures
from tests.matches import games
from tests.pages import soup, text


def upload(name, size=(40, 20), format="PNG", **options):
    data = io.BytesIO()
    Image.new("RGB", size, "green").save(data, format, **options)
    return SimpleUploadedFile(name, data.getvalue())


@pytest.fixture
def send(cast, signed_in):
    admin, url = signed_in(cast.admin), f"/admin/clubhouse/course/{cast.white.course_id}/pictures/"
    return lambda *files, **data: admin.post(url, {"pictures": files, **data}, follow=True)


def test_many_at_once_by_the_number_that_ends_the_name_or_one_for_a_chosen_hole(send):
    assert "Stored for holes 1, 7 and 18" in text(
        send(upload("Wike-R1.png"), upload("2025 hole 07.PNG"), upload("18.png"))
    )
    send(upload("IMG_4417.jpg"), hole="3")
    assert list(HolePicture.objects.values_list("number", flat=True)) == [1, 3, 7, 18]


def test_it_is_turned_upright_resized_and_stripped(send, cast, signed_in):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Secret Photographer"})
    send(upload("1.jpg", (3000, 1500), "JPEG", exif=exif, comment="Secret"))
    served = signed_in(cast.ann).get(f"/courses/{cast.white.course_id}/pictures/1/").content
    assert Image.open(io.BytesIO(served)).size == (500, 1000)
    assert b"Secret" not in served


def test_replacing_and_removing_leave_no_file(send, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        send(upload("1.png"))
        files = [HolePicture.objects.get().file]
        send(upload("1.png"))
        files.append(HolePicture.objects.get().file)
        send(remove="1")
    assert not any((pictures.folder() / name).exists() for name in files)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: upload("green.png"), "does not end with a hole number"),
        (lambda: upload("19.png"), "Heath has no hole 19"),
        (lambda: upload("again-1.png"), "1.png is also for hole 1"),
        (lambda: SimpleUploadedFile("2.png", b"<svg onload=alert(1)>"), "not a whole JPEG"),
        (lambda: SimpleUploadedFile("2.png", upload("2.png", (900, 900)).read()[:200]), "not a whole JPEG"),
        (lambda: upload("2.png", (2000, 600)), "megapixels"),
    ],
)
def test_one_bad_file_stores_none(send, make, message, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_PIXELS", 10**6)
    assert message in text(send(upload("1.png"), make()))
    assert not HolePicture.objects.exists()


def test_a_hole_with_no_picture_leaves_no_gap(send, cast):
    send(upload("2.png"))
    card = games.start(cast.white, [cast.ann])
    first, second = (
        soup(games.guest(card).get(f"/cards/{card.pk}/?show=hole-{n}")).select_one("#hole-picture") for n in (0, 1)
    )
    assert (first.has_attr("hidden"), second.has_attr("hidden"), second["width"]) == (True, False, "40")
