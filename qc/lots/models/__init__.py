from qc.lots.models.items import DefectTally, Hand, Item, photo_name
from qc.lots.models.lots import UNDER_WAY, Action, Decision, Inspection, Lot, LotImport, Regime, Status
from qc.lots.models.reviews import Correction, Disposition, Restart

__all__ = [
    "UNDER_WAY",
    "Action",
    "Correction",
    "Decision",
    "DefectTally",
    "Disposition",
    "Hand",
    "Inspection",
    "Item",
    "Lot",
    "LotImport",
    "Regime",
    "Restart",
    "Status",
    "photo_name",
]
