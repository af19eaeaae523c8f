"""An article's picture: its topic's motif, varied by its slug, so the same every time."""

from random import Random

from siteif.demo.art import motifs
from siteif.demo.art.canvas import Canvas, Palette
from siteif.demo.magazine import Article, articles

EMBER = Palette("#f3cfa4", "#fdf0dc", "#c9825f", "#43272b", "#dd4f26")
ROSE = Palette("#efcfc8", "#fcf1e8", "#bd8a8f", "#42243c", "#c9433a")
STRAW = Palette("#f0dc9f", "#fdf6df", "#bfa765", "#2f3436", "#d1582c")
SEA = Palette("#cfe4e0", "#a9d0cf", "#7db3b8", "#173f52", "#e4683c")
MIST = Palette("#cddde4", "#f4f3ea", "#8ea9b5", "#22384c", "#de6a3b")
MEADOW = Palette("#d3ddb4", "#f7f2d8", "#93b083", "#22505a", "#dd8f2c")
VALLEY = Palette("#d3ddb4", "#f7f2d8", "#93b083", "#4d7a5e", "#4b93b3")
DELTA = Palette("#ecd3a0", "#fdf3dc", "#c2ac6c", "#79854f", "#3a8a99")
DUSK = Palette("#3b3a63", "#8c7fa0", "#56507c", "#17162b", "#f2873e")
NIGHT = Palette("#18233f", "#f3e7cf", "#56648b", "#3b4770", "#f2b544")
PLUM = Palette("#2f1f3a", "#f6dfd0", "#76587f", "#573c63", "#ec7f4f")
DEEP = Palette("#12343b", "#e5efdf", "#4b777b", "#2b565e", "#efc868")

STYLES = {
    "volcanoes": (motifs.volcanoes, (EMBER, DUSK, MIST, ROSE, STRAW)),
    "composers": (motifs.composers, (ROSE, STRAW, MIST, MEADOW)),
    "bass": (motifs.bass, (MIST, STRAW, ROSE)),
    "rivers": (motifs.rivers, (VALLEY, DELTA)),
    "fish": (motifs.fish, (SEA, MIST)),
    "birds": (motifs.birds, (STRAW, MIST, ROSE)),
    "cells": (motifs.cells, (MEADOW, ROSE, SEA)),
    "planets": (motifs.planets, (NIGHT, PLUM, DEEP)),
    "lifting": (motifs.lifting, (MIST, STRAW, EMBER)),
    "batteries": (motifs.batteries, (STRAW, MEADOW, MIST)),
    "banking": (motifs.banking, (MEADOW, MIST, ROSE)),
    "elements": (motifs.elements, (MIST, EMBER, SEA)),
}


def artwork(article: Article) -> str:
    motif, palettes = STYLES[article.topic]
    place = list(articles()).index(article.slug)  # neighbours take the palettes in turn
    canvas = Canvas(palettes[place % len(palettes)], Random(article.slug))
    motif(canvas)
    return canvas.svg()
