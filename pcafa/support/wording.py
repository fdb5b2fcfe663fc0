"""Counts and the names of columns in a sentence: short, but with what tells them apart."""

import re
from collections import Counter
from collections.abc import Sequence

from pcafa.support.messages import quoted

IN_A_GRID = re.compile(r"(.+?) ?\[(.+)\]|(.{8,}?) - (.+)")
SHORT = 40
# With the marks after it. A capital or a digit begins a new one, and so does each ideograph.
WORD = re.compile(r"[^\W\d_][^\W\dA-Z_\u3000-\u9fff]*[\W_]*|\d+[\W_]*|[\W_]+")
CUT = "…"


def without_stems(texts: Sequence[str]) -> list[str]:
    """'Question [row]' and 'Question - row' become 'row', if long and of one question."""
    parts = [
        [*filter(None, found.groups())] if (found := IN_A_GRID.fullmatch(t)) else ["", t]
        for t in texts
    ]
    sharing, endings = (Counter(part[side] for part in parts) for side in (0, 1))
    is_long = {stem for (stem, _), text in zip(parts, texts, strict=True) if len(text) > SHORT}
    return [
        row if stem in is_long and sharing[stem] > 1 and endings[row] == 1 else text
        for (stem, row), text in zip(parts, texts, strict=True)
    ]


def abridged(texts: Sequence[str], most: int) -> list[str]:
    """Each text in `most` characters or fewer. The words that go first are those that others share.

    >>> abridged([f"How satisfied are you with the {x} at this site?" for x in ("pay", "food")], 24)
    ['…with the pay at this…', '…with the food at this…']
    """
    if all(len(text) <= most for text in texts):
        return list(texts)
    sentences = [WORD.findall(text) for text in texts]
    sharing = Counter(phrase for words in sentences for phrase in set(_phrases(words)))
    found = {
        text: _abridged(words, sharing, most) for text, words in zip(texts, sentences, strict=True)
    }
    same: dict[str, list[str]] = {}
    for text, short in found.items():
        same.setdefault(short, []).append(text)
    for confused in same.values():  # what tells these apart may be common among the others
        if 1 < len(confused) < len(found):
            found.update(zip(confused, abridged(confused, most), strict=True))
    return [found[text] for text in texts]


def _phrases(words: list[str]) -> list[tuple[str, ...]]:
    return list(zip(words, words[1:], words[2:], strict=False))


def _first_to_go(words: list[str], sharing: Counter[tuple[str, ...]]) -> list[int]:
    """Shared words, from the farthest from a difference. Then the rest, from the middle."""
    counts = [sharing[phrase] for phrase in _phrases(words)]
    shared = [max(counts[max(i - 2, 0) : i + 1], default=1) for i in range(len(words))]
    fewest = min(shared, default=1)
    own = [i for i, count in enumerate(shared) if count == fewest]
    alike = [i for i, count in enumerate(shared) if count > fewest]
    alike.sort(key=lambda i: (-shared[i], -min(abs(i - j) for j in own)))
    return alike + [own[i] for i in sorted(range(len(own)), key=lambda i: abs(i - 0.6 * len(own)))]


def _abridged(words: list[str], sharing: Counter[tuple[str, ...]], most: int) -> str:
    kept = list(words)
    text = "".join(kept)
    for place in _first_to_go(words, sharing)[:-1]:
        if len(text) <= most:
            break
        kept[place] = CUT
        text = re.sub(f" ?{CUT}+", CUT, "".join(kept))
    if len(text) > most:  # one long word
        return f"{text[: most - 1 - most // 3]}{CUT}{text[-(most // 3) :]}"
    return text


def shortened(columns: Sequence[str]) -> list[str]:
    return abridged(without_stems(columns), SHORT)


def span(columns: Sequence[str]) -> str:
    """A few columns by name, and more by their number and the first and the last."""
    names = shortened(columns)
    if len(names) < 4:
        return quoted(names)
    return f"the {len(names)} columns '{names[0]}' to '{names[-1]}'"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
