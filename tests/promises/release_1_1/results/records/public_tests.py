def test_never_repeats(games):
    assert all(len(set(game.guesses)) == len(game.guesses) for game in games)
