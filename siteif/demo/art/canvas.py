"""A sheet of flat shapes, 600 by 400, with a seeded source of variety."""

from math import sin
from random import Random
from typing import NamedTuple

WIDTH, HEIGHT = 600, 400
Point = tuple[float, float]


class Palette(NamedTuple):
    sky: str
    light: str
    middle: str
    dark: str
    bright: str


class Canvas:
    def __init__(self, palette: Palette, random: Random) -> None:
        self.sky, self.light, self.middle, self.dark, self.bright = palette
        self.between = random.randint
        self.choice = random.choice
        self._shapes: list[str] = []
        self.box(0, 0, WIDTH, HEIGHT, self.sky)

    def box(self, x: float, y: float, width: float, height: float, colour: str, radius: int = 0) -> None:
        self._add("rect", x=x, y=y, width=width, height=height, rx=radius, fill=colour)

    def disc(self, x: float, y: float, radius: float, colour: str) -> None:
        self._add("circle", cx=x, cy=y, r=radius, fill=colour)

    def ring(self, x: float, y: float, radius: float, colour: str, width: float) -> None:
        self._add("circle", cx=x, cy=y, r=radius, fill="none", stroke=colour, stroke_width=width)

    def shape(self, path: str, colour: str, transform: str = "") -> None:
        self._add("path", d=path, fill=colour, transform=transform)

    def line(self, path: str, colour: str, width: float, transform: str = "") -> None:
        self._add("path", d=path, fill="none", stroke=colour, stroke_width=width, transform=transform)

    def wave(self, y: float, height: float, length: float) -> list[Point]:
        """The points of a wave across the whole sheet."""
        phase = self.between(0, 60) / 10
        return [(x, round(y + height * sin(phase + x / length), 1)) for x in range(-60, WIDTH + 61, 6)]

    def ground(self, y: float, colour: str, height: float = 12, length: float = 70) -> None:
        self.shape(f"{through(self.wave(y, height, length))}V{HEIGHT}H-60z", colour)

    def sun(self, colour: str) -> None:
        self.disc(self.between(90, 510), self.between(90, 170), self.between(50, 95), colour)

    def svg(self) -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
            f'stroke-linecap="round" stroke-linejoin="round">{"".join(self._shapes)}</svg>'
        )

    def _add(self, tag: str, **attributes: object) -> None:
        given = (f'{name.replace("_", "-")}="{value}"' for name, value in attributes.items() if value)
        self._shapes.append(f"<{tag} {' '.join(given)}/>")


def through(points: list[Point]) -> str:
    return "M" + "L".join(f"{x} {y}" for x, y in points)


def placed(x: float, y: float, scale: float = 1, turn: float = 0, facing: int = 1) -> str:
    """The transform for a figure drawn around the origin. `facing=-1` mirrors it."""
    return f"translate({x} {y}) rotate({turn}) scale({scale * facing} {scale})"
