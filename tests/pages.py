"""Reading pages, and filling in their forms as a browser without JavaScript would."""

from urllib.parse import urlencode

from bs4 import BeautifulSoup


def soup(response):
    return BeautifulSoup(response.content, "html.parser")


def texts(response, selector):
    return [" ".join(element.get_text().split()) for element in soup(response).select(selector)]


def text(response, selector="body"):
    [found] = texts(response, selector)
    return found


def fields(response, selector="main form"):
    return values_of(soup(response).select_one(selector))


def values_of(form):
    values = {}
    for field in form.select("input[name], select[name], textarea[name]"):
        kind = field.get("type")
        if field.name == "select":
            option = field.select_one("option[selected]") or field.select_one("option")
            values[field["name"]] = option["value"] if option else ""
        elif field.name == "textarea":
            values[field["name"]] = field.get_text().strip()
        elif kind in ("checkbox", "radio"):
            if field.has_attr("checked"):
                values[field["name"]] = field.get("value", "on")
        elif kind not in ("submit", "file"):
            values[field["name"]] = field.get("value", "")
    return values


def submit(client, url, form="main form", follow=True, **changes):
    """Open a page and send its form with these changes. None unticks a box."""
    values = fields(client.get(url), form) | changes
    return client.post(url, {name: value for name, value in values.items() if value is not None}, follow=follow)


def offered(client, url, name, **query):
    """The labels that a page's person picker suggests, asked for as its script would."""
    picker = soup(client.get(url)).select_one(f"person-picker:has([name={name}])")
    if limit := picker if picker.has_attr("data-among") else picker.find_parent(attrs={"data-among": True}):
        query["among"] = limit["data-among"]
    answer = client.get(f"{picker['data-address']}&{urlencode(query)}")
    return [person["label"] for person in answer.json()["people"]]
