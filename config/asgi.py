import os

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
_http = get_asgi_application()

from apps.common.intake import BodyLimit  # noqa: E402 - these need the apps loaded
from apps.console.body_sizes import largest_body  # noqa: E402
from apps.tables.live.server import TableServer  # noqa: E402

_tables = TableServer()
application = ProtocolTypeRouter(
    {"http": BodyLimit(_http, largest_body), "websocket": _tables.websocket, "lifespan": _tables.lifespan}
)
