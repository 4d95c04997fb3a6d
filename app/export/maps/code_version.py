"""Which code computes a map, since tiles from two versions need not fit together."""

import hashlib
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple, Self

from physics.compiled.imports import PROJECT, dependencies, source_of
from swinglab_language import listed, tr

MOST_NAMED = 3  # files, in a message


class CodeVersion(NamedTuple):
    releases: dict[str, str]  # by package
    digests: dict[str, str]  # by source file

    @classmethod
    def of(cls, file: Path, project: Path = PROJECT) -> Self:
        """Of the file and all that it imports. Line ends and Numba's patch releases change no result."""
        numba = ".".join(version("numba").split(".")[:2])
        digests = {
            each.relative_to(project).as_posix(): hashlib.sha256(source_of(each)).hexdigest()[:12]
            for each in dependencies(file, project)
        }
        return cls({"Swinglab": version("swinglab"), "Numba": numba}, digests)  # not translated

    def difference_from(self, wanted: Self) -> str:
        """In words that follow "has". Empty if there is none."""
        releases = [
            tr(
                "{name} {release} in place of {wanted}",
                name=name,
                release=release,
                wanted=wanted.releases.get(name),
            )
            for name, release in self.releases.items()
            if release != wanted.releases.get(name)
        ]
        if releases:
            return listed(releases)
        files = sorted({name for name, _ in self.digests.items() ^ wanted.digests.items()})
        if not files:
            return ""
        named = ", ".join(files[:MOST_NAMED])
        others = len(files) - MOST_NAMED
        if others > 0:
            return tr("different code in {files} and {others} more", files=named, others=others)
        return tr("different code in {files}", files=named)
