import ctypes
import gc
import platform

M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call it before a role starts threads.

    glibc gives threads heaps of their own, and each would stay as large as its largest import.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def calm_the_collector() -> None:
    """Call it once a long-running role is loaded, and before it forks.

    A cohort makes thousands of short-lived rows. With Python's defaults that sets off full
    collections, each of which walks every imported module.
    """
    gc.freeze()
    gc.set_threshold(20_000)
