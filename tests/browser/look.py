"""What can be wrong with the look of the page that a handset has open. Each check returns a list of sentences."""

from axe_playwright_python.base import AXE_SCRIPT

from tests.browser.long_names import WITH_EACH_KIND_OF_NAME

# It names the first few things that stick out, so that a failure says where to look.
TOO_WIDE = """(width) => {
    if (document.documentElement.scrollWidth <= width) return [];
    const reach = (each) => each.getBoundingClientRect().left + Math.max(each.offsetWidth ?? 0,
        getComputedStyle(each).overflowX === "visible" ? each.scrollWidth : 0);
    const sticksOut = (each) => reach(each) > width + 0.5 && getComputedStyle(each).position !== "fixed";
    const label = (each) => [each.localName, ...each.classList].join(".");
    const causes = (each) => {
        const within = getComputedStyle(each).overflowX === "visible" && each.localName !== "table"
            ? [...each.children].filter(sticksOut) : [];
        return within.length ? within.flatMap(causes) : [`${label(each.parentElement)} > ${label(each)}`];
    };
    return [[...new Set(causes(document.body))].slice(0, 3).join(", ")];
}"""
SIDEWAYS = f"""const [width] = arguments;
    return ({WITH_EACH_KIND_OF_NAME})((kind) => ({TOO_WIDE})(width).map((cause) => [kind, cause]));"""
# Only a table that is put in a box for the purpose, such as a crosstable, may need scrolling at the usual size of text.
CUT_OFF_TABLES = f"""return ({WITH_EACH_KIND_OF_NAME})((kind) => kind !== "short" ? []
    : [...document.querySelectorAll(":not(.scrolls) > .ledger")]
    .filter((table) => table.getBoundingClientRect().right > table.parentElement.getBoundingClientRect().right + 1)
    .map((table) => table.rows[0].innerText))"""
# Controls that can be seen and used, yet are out of the Tab order. The hole screen's taps repeat its boxes' keys.
UNREACHABLE = """return [...document.querySelectorAll("a[href], button, input, select, textarea, summary")]
    .filter((each) => each.checkVisibility())
    .filter((each) => each.tabIndex !== 0 && !each.closest(".taps, .stepper, #keypad"))
    .map((each) => each.outerHTML)"""
# A rule's own impact overrides that of whatever it finds, so one that is rated lower could only waste time.
# To preload, axe adds inline styles, which the site's policy forbids.
AXE = """const lesser = axe._audit.rules.filter((rule) => ["minor", "moderate"].includes(rule.impact));
    const rules = Object.fromEntries(lesser.map((rule) => [rule.id, {enabled: false}]));
    return axe.run({rules, resultTypes: ["violations"], preload: false}).then((found) => found.violations
        .filter((each) => ["serious", "critical"].includes(each.impact))
        .map((each) => [each.id, each.nodes[0].html]));"""


def sideways_scrolling(handset, text="100%"):
    width, _height = handset.size
    found = handset.run(SIDEWAYS, width)
    if not found:
        return []
    kinds, (_kind, cause) = ", ".join(kind for kind, _cause in found), found[0]
    return [f"scrolls sideways at {width} px and {text} text, with names that are {kinds}: {cause}"]


def sideways_scrolling_with_large_text(handset):
    with handset.large_text():
        return sideways_scrolling(handset, "150%")


def cut_off_tables(handset):
    return [f"a table is cut off: {' '.join(heading.split())}" for heading in handset.run(CUT_OFF_TABLES)]


def unreachable_controls(handset):
    return [f"Tab does not reach {html[:100]}" for html in handset.run(UNREACHABLE)]


def axe_findings(handset):
    """Loading axe takes about as long as running it, so a page that has it keeps it."""
    script = AXE if handset.run("return Boolean(window.axe?.run)") else f"{AXE_SCRIPT};\n{AXE}"
    return [f"axe finds {rule} in {' '.join(html.split())[:100]}" for rule, html in handset.run(script)]
