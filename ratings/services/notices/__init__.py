"""Who is told what about chess. `watching.py` finds what changed, and the words are in `ratings/working/notices/`."""
