"""Sharing a fixed number of characters among the things that seats could be told."""

from collections.abc import Mapping, Sequence


def share_out(room: int, sizes: Mapping[str, Sequence[int]], weights: Mapping[str, int]) -> dict[str, int]:
    """How many of each section's first items fit. The section that has had least, for its weight, goes next."""
    taken, used = dict.fromkeys(sizes, 0), dict.fromkeys(sizes, 0)
    while True:
        following = {name: items[taken[name]] for name, items in sizes.items() if taken[name] < len(items)}
        fitting = [name for name, size in following.items() if size <= room]
        if not fitting:
            return taken
        name = min(fitting, key=lambda name: used[name] / weights.get(name, 1))
        room -= following[name]
        used[name] += following[name]
        taken[name] += 1
