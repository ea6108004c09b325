"""Short waits that stay waits on every system."""

import time


def at_least_a_tick(seconds: float) -> float:
    """asyncio takes a timer within one tick of its clock for due, and before Python 3.13 a tick on Windows is 15.6 ms.

    A shorter wait would end whenever the loop woke for anything else, and a poll would spin.
    """
    return max(seconds, 2 * time.get_clock_info("monotonic").resolution)
