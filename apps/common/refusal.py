class Refusal(Exception):
    """A request that is not carried out: a stable word, and a Chinese sentence that a player can act on."""

    def __init__(self, code: str, message: str, status: int = 409) -> None:
        super().__init__(code, message, status)
        self.code = code
        self.message = message
        self.status = status
