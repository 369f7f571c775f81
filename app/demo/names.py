"""Invented names for the demo's firms and people."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TypeVar

from numpy.random import Generator

T = TypeVar("T")

_GIVEN = (
    "Alice Amir Beatrice Bruno Camille Carlos Dana Devon Edith Elias Farah Felix Grace Gustav"
    " Hannah Hugo Imogen Ivan Joanna Jonas Keiko Kenneth Leila Lucas Marta Miles Nadia Neil"
    " Olivia Oscar Priya Peter Rosa Rupert Selma Simon Tessa Tobias Vera Victor Wendy Walter"
)
_SURNAME_PARTS = (
    "Ab Bram Cal Dor El Fen Gar Hal Ist Jor Kes Lan Mor Nev Ol Pem Quil Ros Sel Tar Ul Ver Wyn Yar",
    "a e i o an en in or",
    "brook dale fort gast holm kin lund mere nick pool quist rath stead thorn vick wold",
)
_FIRM_PARTS = (
    "Al Bel Cor Dra Ev Fal Gal Hel Il Jun Kal Lum Mer Nor Or Pel Quor Riv Sol Tor Um Vel Wex Zen",
    "ba ca di fo ga ke lo mi nu pa ri su",
    "dex lyn mora nix quent rion tiva vane",
)
_TRADES = (
    "Biosciences Energy Foods Freight Instruments Medical Networks Pharmaceuticals Robotics"
    " Semiconductor Software Systems"
)
_LEGAL_FORMS = (", Inc.", " Inc.", " Corporation", " Corp.")


@dataclass(frozen=True)
class FirmName:
    full: str
    short: str


def pick(random: Generator, options: Sequence[T]) -> T:
    return options[int(random.integers(len(options)))]


def people(random: Generator) -> Iterator[str]:
    """Full names, no two with one surname."""
    for surname in _coinages(random, _SURNAME_PARTS):
        initial = f" {pick(random, 'ABCDEFGHJKLMPRSTW')}." if random.random() < 0.5 else ""
        yield f"{pick(random, _GIVEN.split())}{initial} {surname}"


def firms(random: Generator) -> Iterator[FirmName]:
    for stem in _coinages(random, _FIRM_PARTS):
        yield FirmName(f"{stem} {pick(random, _TRADES.split())}{pick(random, _LEGAL_FORMS)}", stem)


def _coinages(random: Generator, parts: tuple[str, ...]) -> list[str]:
    words = sorted({"".join(word) for word in product(*map(str.split, parts))})
    random.shuffle(words)
    return words
