"""What each of the web server's processes runs. It answers only once the database is up to date."""

import gc

from django.core.wsgi import get_wsgi_application
from django.db import connection

from samplewise.site.schema import migrate

application = get_wsgi_application()
migrate()
connection.close()
gc.freeze()
