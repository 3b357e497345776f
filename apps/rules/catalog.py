from apps.rules.game import Game
from apps.rules.hongsan.game import FIVE_PLAYERS, SIX_PLAYERS
from apps.rules.sandayi.game import SANDAYI

GAMES: dict[str, Game] = {game.id: game for game in (SANDAYI, FIVE_PLAYERS, SIX_PLAYERS)}
