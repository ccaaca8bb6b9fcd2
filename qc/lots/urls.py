from django.urls import path

from qc.lots.views import bench, lots, record

app_name = "lots"
urlpatterns = [
    path("", lots.lots, name="list"),
    path("new/", lots.new, name="new"),
    path("offline.js", bench.offline_worker, name="offline_worker"),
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
