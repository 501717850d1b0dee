from handicaps.models.adjustments import Adjustment
from handicaps.models.attestations import Attestation, AttestationEvent
from handicaps.models.official import OfficialIndex
from handicaps.models.policies import Comparison, Rulebook
from handicaps.models.regions import DatedOptions
from handicaps.models.registrations import Registration
from handicaps.models.rounds import Round, RoundChange
from handicaps.models.standings import Standing

__all__ = [
    "Adjustment",
    "Attestation",
    "AttestationEvent",
    "Comparison",
    "DatedOptions",
    "OfficialIndex",
    "Registration",
    "Round",
    "RoundChange",
    "Rulebook",
    "Standing",
]
