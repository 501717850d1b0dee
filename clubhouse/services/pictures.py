"""Hole pictures. Each is decoded and drawn afresh, so nothing of the upload but its pixels is kept."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any
from uuid import uuid4

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Max
from PIL import Image, ImageOps

from clubhouse import environment
from clubhouse.errors import Refusal
from clubhouse.models import Course, Hole, HolePicture

MOST_BYTES = 20 * 1024 * 1024
MOST_PIXELS = 60_000_000
LONGEST_SIDE = 1000
FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP")


def folder() -> Path:
    return Path(settings.DATA_FOLDER) / "pictures"


def hole_count(course: Course) -> int:
    return Hole.objects.filter(tee__course=course).aggregate(most=Max("number"))["most"] or 0


def upload_pictures(*, course: Course, files: Sequence[UploadedFile], number: int | None = None) -> list[int]:
    """Store all of the files or none. Without a `number`, each is for the hole whose number ends its name."""
    if number and len(files) > 1:
        raise Refusal("Choose one file for one hole. For several, let their names say which holes they are.")
    holes, pictures, problems = hole_count(course), {}, []
    names: dict[int, str | None] = {}
    for file in files:
        ending = re.search(r"[0-9]+$", PurePath(file.name or "").stem)
        hole = number or (int(ending[0]) if ending else None)
        try:
            if hole is None:
                raise ValueError("Its name does not end with a hole number, as Heath-7.jpg does.")
            if not 1 <= hole <= holes:
                raise ValueError(f"{course} has no hole {hole}.")
            if hole in names:
                raise ValueError(f"{names[hole]} is also for hole {hole}.")
            if (file.size or 0) > MOST_BYTES:
                raise ValueError(f"It is larger than the limit of {MOST_BYTES // 2**20} MB.")
            names[hole], pictures[hole] = file.name, _redrawn(file)
        except ValueError as error:
            problems.append(f"{file.name}: {error}")
    if problems:
        raise Refusal(*problems, "No picture was stored.")
    store_pictures(course, pictures)
    return sorted(pictures)


def store_pictures(course: Course, pictures: Mapping[int, Image.Image]) -> None:
    folder().mkdir(exist_ok=True)
    with transaction.atomic():
        for number, picture in pictures.items():
            name = f"{uuid4().hex}.jpg"
            picture.save(folder() / name, "JPEG", quality=80, optimize=True)
            remove_picture(course=course, number=number)
            HolePicture.objects.create(
                course=course, number=number, file=name, width=picture.width, height=picture.height
            )


def remove_picture(*, course: Course, number: int) -> None:
    course.pictures.filter(number=number).delete()


def remove_file_once_gone(instance: HolePicture, **kwargs: Any) -> None:
    transaction.on_commit(partial(remove_files, [instance.file]))


def remove_files(names: Iterable[str]) -> None:
    """Waits for a backup that is copying them."""
    with environment.locked(settings.DATA_FOLDER, "pictures"):
        for name in list(names):
            (folder() / PurePath(name).name).unlink(missing_ok=True)


def _redrawn(file: IO[bytes]) -> Image.Image:
    too_many = f"It has more than the limit of {MOST_PIXELS // 10**6} megapixels."
    try:
        with Image.open(file, formats=FORMATS) as source:
            if source.width * source.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            source.draft(None, (2 * LONGEST_SIDE, 2 * LONGEST_SIDE))
            upright = ImageOps.exif_transpose(source).convert("RGBA")
    except Image.DecompressionBombError:
        raise ValueError(too_many) from None
    except (OSError, SyntaxError, ValueError):
        raise ValueError("It is not a whole JPEG, PNG, GIF, WebP or BMP picture.") from None
    upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    picture = Image.new("RGB", upright.size, "white")
    picture.paste(upright, mask=upright)
    return picture
