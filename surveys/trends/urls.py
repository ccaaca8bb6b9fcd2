from django.urls import path

from surveys.trends import edit_views, views
from surveys.trends.tables import views as tables
from surveys.waves import views as waves
from surveys.weighting import views as weighting

urlpatterns = [
    path("surveys/<int:survey_id>/changed/", views.changed, name="changed"),
    path("surveys/<int:survey_id>/trend/annotate/", edit_views.annotate, name="annotate"),
    path("surveys/<int:survey_id>/trend/group/", edit_views.group, name="group"),
    path("surveys/<int:survey_id>/trend/break/", edit_views.mark_break, name="mark_break"),
    path("surveys/<int:survey_id>/trend/comparable/", edit_views.declare, name="comparable"),
    path("surveys/annotations/<int:annotation_id>/remove/", edit_views.remove_annotation, name="remove_annotation"),
    path("surveys/comparable/<int:comparability_id>/withdraw/", edit_views.withdraw, name="withdraw_comparable"),
    path("surveys/waves/<int:wave_id>/", tables.toplines, name="wave"),
    path("surveys/waves/<int:wave_id>/banner/", tables.banner, name="banner"),
    path("surveys/waves/<int:wave_id>/tables.xlsx", tables.workbook, name="workbook"),
    path("surveys/waves/<int:wave_id>/weighting/", weighting.weighting, name="weighting"),
    path("surveys/waves/<int:wave_id>/recruitment/", waves.recruitment, name="recruitment"),
    path("surveys/waves/<int:wave_id>/releases/", waves.releases, name="releases"),
]
