from django.urls import include, path

_PARTS = ("progress", "samples", "cases", "invitations", "quotas", "review", "coding", "erasing")

urlpatterns = [path("", include(f"surveys.fieldwork.{part}.api")) for part in _PARTS]
