from django.urls import path

from qc.exports.views import export
from qc.imports.views import new_import, one_import
from qc.lots.views import bench, lots, record

app_name = "lots"
urlpatterns = [
    path("", lots.lots, name="list"),
    path("new/", lots.new, name="new"),
    path("imports/", new_import, name="new_import"),
    path("imports/<int:import_id>/", one_import, name="import"),
    path("export/xlsx/", export, {"format": "xlsx"}, name="export_xlsx"),
    path("export/csv/", export, {"format": "csv"}, name="export_csv"),
    path("offline.js", bench.offline_worker, name="offline_worker"),
    path("restart/<int:supplier_id>/<int:part_id>/", lots.restart, name="restart"),
    path("<int:lot_id>/record/", record.pdf, name="pdf"),
    path("<int:lot_id>/tally-sheet/", record.tally_sheet, name="tally_sheet"),
    path("<int:lot_id>/", record.lot, name="lot"),
    path("<int:lot_id>/bench/", bench.bench, name="bench"),
    path("<int:lot_id>/bench/state/", bench.state),
    path("<int:lot_id>/bench/items/", bench.items),
    path("<int:lot_id>/bench/items/<uuid:key>/undo/", bench.undo),
    path("<int:lot_id>/bench/items/<uuid:key>/photo/", bench.photo),
    path("<int:lot_id>/pause/", record.pause, {"paused": True}, name="pause"),
    path("<int:lot_id>/resume/", record.pause, {"paused": False}, name="resume"),
    path("<int:lot_id>/cancel/", record.cancel, name="cancel"),
    path("<int:lot_id>/resubmit/", record.resubmit, name="resubmit"),
    path("<int:lot_id>/items/<uuid:key>/", record.item, name="item"),
    path("<int:lot_id>/items/<uuid:key>/photo/", record.photo, name="photo"),
    path("<int:lot_id>/corrections/<int:correction_id>/confirm/", record.review, {"confirm": True}, name="confirm"),
    path("<int:lot_id>/corrections/<int:correction_id>/decline/", record.review, {"confirm": False}, name="decline"),
    path("<int:lot_id>/dispositions/", record.dispose, name="dispose"),
    path("<int:lot_id>/dispositions/<int:disposition_id>/sign/", record.sign, name="sign"),
]
