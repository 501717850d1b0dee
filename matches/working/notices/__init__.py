"""Notices about cards and competitions, in words. `matches/services/notices/` decides who is told what."""
