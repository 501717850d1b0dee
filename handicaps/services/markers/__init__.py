"""Markers' signatures and registrations before play. `rules/attestation.py` defines the terms.

A replay reads only `Round.hold`. Whatever could change that opens a `Ledger`, in `holds.py`, under the golfers' locks.
"""
