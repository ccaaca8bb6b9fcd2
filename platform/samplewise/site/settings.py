"""Django's settings. An installation changes them through the environment: see docs/reference/operations.md."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any

import django_stubs_ext
import environ
from django.conf import global_settings
from django.http.request import split_domain_port
from tzlocal import get_localzone_name

import samplewise
from samplewise.site import address, file_store, folder, logs

django_stubs_ext.monkeypatch()

DEBUG = False
SECRET_KEY = folder.secret_key()
PUBLIC_URL = address.checked(os.environ.get("SAMPLEWISE_URL", ""))
# A site on loopback answers to loopback names alone, so that no web page can reach it by rebinding its own name.
_LOOPBACK = ["127.0.0.1", "localhost", "[::1]"]
_host = os.environ.get("SAMPLEWISE_HOST", folder.DEFAULT_HOST)
ALLOWED_HOSTS = _LOOPBACK if {_host, f"[{_host}]"} & set(_LOOPBACK) else ["*"]
if PUBLIC_URL:
    ALLOWED_HOSTS = [split_domain_port(PUBLIC_URL.split("://")[1])[0]]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # These two would bind other sites under the same domain to HTTPS, which is their owner's to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
ROOT_URLCONF = "samplewise.site.urls"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "bootstrap",
    "django_cotton",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "samplewise.accounts",
    "samplewise.audit",
    "samplewise.documents",
    "samplewise.jobs",
    "samplewise.methods",
    "samplewise.ui",
    "samplewise.uploads",
    # Surveys
    "surveys",
    "surveys.attachments",
    "surveys.designer",
    "surveys.fieldwork",
    "surveys.fieldwork.cases",
    "surveys.fieldwork.coding",
    "surveys.fieldwork.erasing",
    "surveys.fieldwork.invitations",
    "surveys.fieldwork.progress",
    "surveys.fieldwork.quotas",
    "surveys.fieldwork.review",
    "surveys.fieldwork.samples",
    "surveys.imports",
    "surveys.interviews",
    "surveys.links",
    "surveys.paper",
    "surveys.pilots",
    "surveys.openrosa",
    "surveys.questionnaire",
    "surveys.trends",
    "surveys.waves",
    "surveys.weighting",
    # Inspection
    "qc",
    "qc.catalog",
    "qc.plans",
    "qc.lots",
    "qc.trends",
    # Analysis
    "analysis",
    "analysis.dashboards",
    "analysis.datasets",
    "analysis.runs",
]

MIDDLEWARE = [
    "samplewise.site.logs.log_requests",
    "samplewise.site.address.at_public_address",
    "surveys.openrosa.headers.openrosa_headers",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "samplewise.files.leftovers.clear_after_requests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "samplewise.site.rates.RateMiddleware",
    "samplewise.site.bodies.BodyMiddleware",
    "samplewise.site.refusals.RefusalMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]

# Storage

_database: dict[str, Any] = {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True} | (
    environ.Env.db_url_config(_url)
    if (_url := folder.database_url())
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(folder.sqlite_file())}
)
if _database["ENGINE"] == "django.db.backends.sqlite3":
    _database["OPTIONS"] = {
        # Without secure_delete an erased row would stay readable in the file's free pages.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        # A transaction that begins as a reader cannot wait for the write lock; it can only fail.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
else:
    # A host that has gone silent would otherwise hold each request for minutes.
    _database["OPTIONS"] = {"connect_timeout": 10, "tcp_user_timeout": 30_000} | _database.get("OPTIONS", {})
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
MEDIA_ROOT = folder.subfolder("files")
MEDIA_URL = "/not-served/"
STORAGES = global_settings.STORAGES | {"default": {"BACKEND": "samplewise.files.stores.DiskStore"}}
if _bucket := os.environ.get("S3_URL"):
    STORAGES["default"] = file_store.in_bucket(_bucket)
REDIS_URL = os.environ.get("REDIS_URL", "")
JOB_SILENCE_SECONDS = max(int(os.environ.get("SAMPLEWISE_JOB_SILENCE_SECONDS") or 20), 4)
MAX_REQUEST_BYTES = 512 * 2**20
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

# Signing in

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "accounts:sign_in"
LOGIN_REDIRECT_URL = "home"
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "samplewise_session", "samplewise_csrf"
CSRF_FAILURE_VIEW = "samplewise.site.refusals.stale_form"
SESAME_ONE_TIME = True
SESAME_MAX_AGE = timedelta(days=1)
SESAME_SIGNATURE_SIZE = 16
# By name and address together: a whole office shares one address, and a stranger must not lock a colleague out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_CALLABLE = "samplewise.site.refusals.locked_out"

# Mail

_mail = environ.Env.email_url_config(os.environ.get("EMAIL_URL") or "smtp://")
EMAIL_HOST, EMAIL_PORT = _mail["EMAIL_HOST"], _mail["EMAIL_PORT"]
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail["EMAIL_HOST_USER"], _mail["EMAIL_HOST_PASSWORD"]
EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.get("EMAIL_USE_TLS", False), _mail.get("EMAIL_USE_SSL", False)
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = os.environ.get("EMAIL_FROM", "")

# Pages

USE_I18N = False
TIME_ZONE = get_localzone_name() or "UTC"
FORMAT_MODULE_PATH = "samplewise.ui.formats"
# In a checkout `samplewise` lies under `platform/`; in an installed copy it lies beside `templates/`.
_root = Path(samplewise.__file__).parents[1]
TEMPLATE_DIR = (_root.parent if _root.name == "platform" else _root) / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [TEMPLATE_DIR],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "samplewise.ui.templatetags.kit",
            ],
        },
    }
]
FORM_RENDERER = "samplewise.ui.forms.Renderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [folder.chart_script_dir()]
WHITENOISE_USE_FINDERS = True
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:", "blob:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["samplewise.api.authentication.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "samplewise.api.errors.reply_to",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Samplewise API",
    "DESCRIPTION": "Send `Authorization: Bearer TOKEN`. Make a token under Account, or with `samplewise token NAME`.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
    "SWAGGER_UI_DIST": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": logs.Formatter}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "samplewise": {"level": os.environ.get("SAMPLEWISE_LOG_LEVEL", "warning").upper()},
        # Their warnings quote addresses, and the address of an invitation is a secret.
        "django": {"handlers": [], "level": "ERROR"},
        "django.request": {"filters": [logs.name_the_route]},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "axes": {"level": "ERROR"},
    },
}
