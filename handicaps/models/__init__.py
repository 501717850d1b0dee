from handicaps.models.rounds import Round, RoundChange
from handicaps.models.standings import Standing

__all__ = ["Round", "RoundChange", "Standing"]
