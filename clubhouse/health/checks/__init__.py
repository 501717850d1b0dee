"""The parts of the health page. `clubhouse/registry/health.py` says how to add one."""
