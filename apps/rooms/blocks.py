"""A match is bought in blocks of hands."""

HANDS_PER_BLOCK = 4
MATCH_LENGTHS = (4, 8, 16)
