"""Cards and competitions in the weekly digest."""

from matches.digest import coming_up, results, waiting

PARTS = (*waiting.PARTS, *coming_up.PARTS, *results.PARTS)
