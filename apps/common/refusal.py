from collections.abc import Mapping


class Refusal(Exception):
    """A request that is not carried out: a stable word, and a Chinese sentence that a player can act on.

    `details` are figures that a program can act on too.
    """

    def __init__(
        self, code: str, message: str, status: int = 409, *, details: Mapping[str, int] | None = None
    ) -> None:
        super().__init__(code, message, status)
        self.code = code
        self.message = message
        self.status = status
        self.details = details or {}

    @property
    def body(self) -> dict[str, object]:
        """As the API and the socket send it."""
        return {"code": self.code, "message": self.message, **self.details}
