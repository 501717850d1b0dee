"""Choosing a person in the picker, through Playwright."""


def pick(page, label, name):
    page.get_by_role("combobox", name=label).fill(name)
    page.get_by_role("option", name=name).first.click()
