"""The folder of an assignment, in which the files that it names are found."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from wordypy.assignment.schema import SettingError


def is_inside(path: Path, folder: Path) -> bool:
    """Does it lie in this folder, once every link is followed?"""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


@dataclass(frozen=True)
class AssignmentFolder:
    """Every name of a file passes through here. With `stay_inside`, none may lead out of it."""

    file: Path
    stay_inside: bool
    found: list[tuple[str, Path]] = field(default_factory=list)  # Each with its setting.

    def find(self, key: str, name: str | None) -> Path | None:
        return None if name is None else self.path(key, name)

    def path(self, key: str, name: str) -> Path:
        if "\0" in name:
            raise SettingError(f"{key} is not the name of a file.")
        path = self.file.parent / name.strip().replace("\\", "/")
        if self.stay_inside and not is_inside(path, self.file.parent):
            raise SettingError(
                f"{key} leads outside the assignment's folder. If you trust that assignment, "
                f"add --assignment {self.file}."
            )
        if self.stay_inside and path.exists() and not path.is_file():  # A pipe would never end.
            raise SettingError(f"{key} is {name}, which is not a plain file.")
        self.found.append((key, path))
        return path
