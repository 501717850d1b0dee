"""Notices about chess, in words. `ratings/services/notices/` decides who is told what."""
