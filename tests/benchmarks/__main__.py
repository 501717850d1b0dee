"""`make bench`. Each benchmark is a module with `run(report)`."""

import sys
from importlib import import_module

from tests.benchmarks.report import Report

BENCHMARKS = ("live", "pages", "replay", "locks")

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"There is no benchmark called {unknown.pop()}. Choose from {', '.join(BENCHMARKS)}.")
report = Report()
for name in sys.argv[1:] or BENCHMARKS:
    import_module(f"tests.benchmarks.{name}").run(report)
sys.exit(f"\nMissed: {'; '.join(report.misses)}" if report.misses else 0)
