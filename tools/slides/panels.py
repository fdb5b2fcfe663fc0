"""The book stacks a figure's panels, for phones. A slide is wide, and can set them side by side."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image

from tools.slides.content import DeckError, Picture

GAP = 40  # pixels
REACH = 0.03  # how far from the place asked for the cut may be, as a share of the height


def side_by_side(picture: Picture, share: object) -> Picture:
    """Cut along the blank row that is nearest to this share of the way down."""
    if not isinstance(share, float) or not 0.2 <= share <= 0.8:
        raise DeckError("`unstack` is how far down to cut, from 0.2 to 0.8")
    whole = Image.open(io.BytesIO(picture.png)).convert("RGB")
    blank = np.flatnonzero((np.asarray(whole) == 255).all(axis=(1, 2)))
    distance = np.abs(blank / whole.height - share)
    if not (distance <= REACH).any():
        raise DeckError(f"{picture.label} has no gap between panels at {share} of its height")
    cut = int(blank[distance.argmin()])

    upper = whole.crop((0, 0, whole.width, cut))
    lower = whole.crop((0, cut, whole.width, whole.height))
    both = Image.new("RGB", (2 * whole.width + GAP, max(upper.height, lower.height)), "white")
    for left, panel in [(0, upper), (whole.width + GAP, lower)]:
        both.paste(panel, (left, (both.height - panel.height) // 2))
    saved = io.BytesIO()
    both.save(saved, "png")
    alt = f"{picture.alt} Here the upper panel is on the left, and the lower on the right."
    return replace(picture, png=saved.getvalue(), alt=alt)
