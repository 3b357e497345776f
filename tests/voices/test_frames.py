from apps.voices.api import LARGEST_CLIP


def test_only_players_who_asked_are_told_of_a_clip_and_watchers_see_tosses_alone(site):
    speaker, listener, released, watcher = (site.guest() for _ in range(4))
    code, wishes = speaker.open_room(), "?voice=1&toss=1"
    for guest in (listener, released):
        guest.join(code)
    asking, silent = listener.connect(code, suffix=wishes), released.connect(code)
    watching = watcher.connect(code, suffix=f"/watch{wishes}")
    for socket in (asking, silent, watching):
        socket.wait_for(lambda state: state)

    def say(size):
        headers = {"Content-Type": "application/octet-stream"}
        return speaker.post(f"/api/v1/rooms/{code}/voice", content=bytes(size), headers=headers)

    assert say(LARGEST_CLIP + 1).status_code == 413
    clip = say(LARGEST_CLIP).json()["id"]
    speaker.api(f"rooms/{code}/toss", {"thing": "tea", "to": 1})
    voice = {"type": "voice", "seat": 0, "id": clip, "ms": 10_000}
    toss = {"type": "toss", "seat": 0, "to": 1, "thing": "tea"}
    for socket, due in [(asking, [voice, toss]), (watching, [toss]), (silent, [])]:
        socket.ask("ping", answer="pong")
        assert [frame for frame in socket.frames if frame["type"] in ("voice", "toss")] == due
