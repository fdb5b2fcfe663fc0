"""A progress bar that appears only once the work has turned out to be long."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
DELAY = 2.0  # seconds


def tracked(items: Iterable[Item], label: str, show: bool = True) -> Iterator[Item]:
    if not show:
        return iter(items)
    from tqdm import tqdm

    # Its watchdog is a thread, which a browser cannot start.
    quiet = type("Bar", (tqdm,), {"monitor_interval": 0})
    bar: Iterable[Item] = quiet(items, desc=label, delay=DELAY, leave=False)
    return iter(bar)
