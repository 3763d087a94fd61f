"""The twin of `consistent`, which reads its feedback from a picture."""

import random
from typing import Any

from wordypy import Letter, LetterGame, PictureBot


class ReadingBot(PictureBot):
    """Samples the corner of each tile, where no letter is drawn, and guesses a random candidate."""

    def start(self, game: LetterGame) -> None:
        self.game = game
        self.candidates = game.candidates([])
        self.history: list[tuple[str, str]] = []

    def make_guess(self) -> str:
        return random.choice(self.game.choices(self.candidates, self.history))

    def record_guess_results(self, guess: str, image: Any) -> None:
        pattern = self.game.pattern(self._process_image(guess, image))
        self.candidates = self.game.narrow(self.candidates, guess, pattern)
        self.history.append((guess, pattern))

    def _process_image(self, guess: str, image: Any) -> list[Letter]:
        spec = self.display_spec
        step = spec.block_width + spec.space_between_letters
        letters = []
        for place, character in enumerate(guess):
            colour = self._tuple_to_str(image.getpixel((place * step, 0)))
            is_placed = colour == spec.correct_location_color.upper()
            is_elsewhere = colour == spec.incorrect_location_color.upper()
            letters.append(Letter(character, is_placed or is_elsewhere, is_placed))
        return letters

    def _tuple_to_str(self, pixel: tuple[int, ...]) -> str:
        red, green, blue = pixel[:3]
        return f"#{red:02X}{green:02X}{blue:02X}"
