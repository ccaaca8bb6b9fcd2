from django.apps import AppConfig


class LinksConfig(AppConfig):
    name = "surveys.links"

    def ready(self) -> None:
        from surveys.interviews.gates import add_guard
        from surveys.links.access import refuse_if_revoked

        add_guard(refuse_if_revoked)
