"""A server that is told to stop closes its sockets with 1012, then finishes its requests.

From that moment it neither renews its lease nor reports who is online, just as if it had crashed. So none of
its tables' deadlines can fire while their players reconnect, and the lease's lapse brings them the grace.
"""

import socket

import uvicorn

begun = False


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        global begun
        begun = True
        await super().shutdown(sockets)
