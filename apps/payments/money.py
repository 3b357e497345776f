def yuan(fen: int) -> str:
    """600 as "¥6.00"."""
    return f"¥{fen // 100}.{fen % 100:02}"
