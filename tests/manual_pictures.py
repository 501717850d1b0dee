"""Takes the manual's pictures and the README's again, from the sample club: `python -m tests.manual_pictures`."""

import io
import os
import re
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.process import ROOT, Installation

PHONE = {"width": 390, "height": 664}
# For each picture: who is signed in, and the page. The ids are those that the sample club always has.
PICTURES = {
    "home": ("ann.ashdown", "/"),
    "log-a-round": ("ann.ashdown", "/rounds/new/"),
    "handicap": ("ann.ashdown", "/members/3/handicap/"),
    "score-a-match": ("colin.birkett", "/cards/3/"),
    "board": ("ann.ashdown", "/competitions/3/"),
    "organise": ("colin.birkett", "/competitions/3/organise/"),
    "record-a-game": ("ann.ashdown", "/chess/games/new/"),
    "crosstable": ("colin.birkett", "/chess/events/2/"),
}
IN_THE_README = ("home", "board", "score-a-match", "crosstable")
GAP = 30


def side_by_side(shots):
    width, height = shots[0].size
    sheet = Image.new("RGB", ((width + GAP) * len(shots) - GAP, height), "white")
    for place, shot in enumerate(shots):
        sheet.paste(shot, ((width + GAP) * place, 0))
    return sheet


def save(picture, path):
    picture.quantize(64).save(ROOT / "docs" / path, optimize=True)


def signed_in(browser, address, name, password):
    page = browser.new_page(base_url=address, viewport=PHONE, device_scale_factor=1.5, is_mobile=True, has_touch=True)
    page.goto("/sign-in/")
    page.fill("[name=username]", name)
    page.fill("[name=password]", password)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("/")
    return page


def main():
    shots = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder)).serving("--demo") as (address, banner),
        sync_playwright() as playwright,
    ):
        password = re.search(r"password: (\S+)", banner)[1]
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--no-proxy-server"])
        for picture, (name, path) in PICTURES.items():
            page = signed_in(browser, address, name, password)
            assert page.goto(path).ok, path
            # A live page takes a moment to say that it is live.
            page.wait_for_timeout(1500)
            shots[picture] = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            save(shots[picture], f"pictures/{picture}.png")
            page.close()
    save(side_by_side([shots[picture] for picture in IN_THE_README]), "screens.png")


if __name__ == "__main__":
    main()
