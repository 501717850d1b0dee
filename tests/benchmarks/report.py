"""Print each figure beside its target, and remember any miss."""

import operator

TESTS = {"at most": operator.le, "at least": operator.ge, "exactly": operator.eq}


class Report:
    def __init__(self):
        self.misses, self._heading = [], ""

    def heading(self, words):
        self._heading = words
        print(f"\n{words}", flush=True)

    def figure(self, label, value, unit=""):
        """A figure that has no target."""
        print(f"  {label:<66} {_shown(value, unit):>12}", flush=True)

    def target(self, label, value, test, limit, unit=""):
        met = TESTS[test](value, limit)
        self.misses += [] if met else [f"{self._heading}: {label}"]
        verdict = f"{test} {_shown(limit, unit)}: {'met' if met else 'MISSED'}"
        print(f"  {label:<66} {_shown(value, unit):>12}   {verdict}", flush=True)


def _shown(value, unit):
    return f"{value:,.{0 if isinstance(value, int) or value >= 100 else 1 if value >= 10 else 2}f} {unit}".strip()


def percentile(values, percent):
    return sorted(values)[min(len(values) - 1, len(values) * percent // 100)]
