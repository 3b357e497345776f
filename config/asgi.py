import os

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
_http = get_asgi_application()

from apps.tables.live.server import TableServer  # noqa: E402 - it needs the apps loaded

_tables = TableServer()
application = ProtocolTypeRouter(
    {"http": _http, "websocket": _tables.websocket, "lifespan": _tables.lifespan}
)
