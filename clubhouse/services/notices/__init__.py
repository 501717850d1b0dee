"""Telling members things. `clubhouse/registry/notices.py` says how an app does so."""
