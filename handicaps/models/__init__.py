from handicaps.models.adjustments import Adjustment
from handicaps.models.official import OfficialIndex
from handicaps.models.policies import Comparison, Rulebook
from handicaps.models.regions import DatedOptions
from handicaps.models.rounds import Round, RoundChange
from handicaps.models.standings import Standing

__all__ = ["Adjustment", "Comparison", "DatedOptions", "OfficialIndex", "Round", "RoundChange", "Rulebook", "Standing"]
