"""One seat's socket, read by a thread, so that it works beside Django and Playwright alike."""

import json
import ssl
import threading
import time
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.patches import state_after
from tests.support.waiting import PATIENCE

PING_SECONDS = 3


def socket_url(url, code):
    return f"{url.replace('http', 'ws', 1)}/ws/v1/rooms/{code}"


def _any_certificate():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    # 1.3 goes on with its handshake in the first read, which is not safe beside another thread's write.
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    return context


class Seat:
    """`frames` has everything received and `state` the latest state. Set `pings` to False to fall silent."""

    def __init__(self, guest, url, code, *, pings=True, suffix=""):
        self.guest = guest
        self.code = code
        self.pings = pings
        self.frames = []
        self.state = None
        self.state_bytes = 0  # of all states and patches
        self.arrivals = {}  # by seq, the time at which that state came
        self.closed = False
        self._changed = threading.Condition()
        self._sent_at = time.monotonic()
        self.socket = connect(
            socket_url(url, code) + suffix,
            additional_headers={"Authorization": f"Bearer {guest.token}"},
            ssl=_any_certificate() if url.startswith("https") else None,
            proxy=None,
            ping_interval=None,
            open_timeout=PATIENCE,
            close_timeout=1,
        ).__enter__()
        threading.Thread(target=self._read, daemon=True).start()
        self.wait_for(lambda state: True)

    @property
    def errors(self):
        return [frame for frame in self.frames if frame["type"] == "error"]

    def send(self, type, **fields):
        self._sent_at = time.monotonic()
        self.socket.send(json.dumps({"type": type, **fields}))

    def ask(self, type, *, answer="error", **fields):
        """Send a frame, and give the next frame whose type is `answer`."""
        since = len(self.frames)
        self.send(type, **fields)
        return self.wait_for_frame(lambda frame: frame["type"] == answer, since=since)

    def act(self, action, state=None):
        state = state or self.state
        self.send("act", hand_id=state["hand_id"], step=state["step"], action=action)

    def wait_for(self, predicate, *, timeout=PATIENCE):
        """The latest state, once the predicate holds for it. For a passing state, see `wait_for_frame`."""
        return self._wait(lambda: self.state and predicate(self.state) and self.state, timeout)

    def wait_for_frame(self, predicate, *, since=0, timeout=PATIENCE):
        """The first frame of any type, from `frames[since]` on, for which the predicate holds."""
        return self._wait(lambda: next(filter(predicate, self.frames[since:]), None), timeout)

    def wait_until_closed(self, *, timeout=PATIENCE):
        """Gives the close code."""
        self._wait(lambda: self.closed, timeout)
        return self.socket.close_code

    def close(self):
        self.socket.close()

    def _wait(self, find, timeout):
        with self._changed:
            self._changed.wait_for(lambda: self.closed or find(), timeout)
            if found := find():
                return found
        why = f"The socket closed ({self.socket.close_code})" if self.closed else f"Waited {timeout} s"
        raise AssertionError(f"{why}. Errors: {self.errors[-3:]}. State: {self.state}")

    def _read(self):
        with suppress(ConnectionClosed):
            while True:
                with suppress(TimeoutError):
                    self._keep(self.socket.recv(timeout=0.25, decode=False))
                if self.pings and time.monotonic() - self._sent_at >= PING_SECONDS:
                    with suppress(ConnectionClosed):  # the last frames may still be unread
                        self.send("ping")
        with self._changed:
            self.closed = True
            self._changed.notify_all()

    def _keep(self, text):
        with self._changed:
            self.frames.append(frame := json.loads(text))
            if frame["type"] in ("state", "patch"):
                self.state = state_after(self.state, frame)
                self.state_bytes += len(text)
                self.arrivals[frame["seq"]] = time.time()
            self._changed.notify_all()
