import atexit
import ctypes
import gc
import platform

M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Make all threads allocate from one heap. Call it before a role starts threads.

    By default glibc gives threads separate heaps, and each stays as large as it has ever been.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def tune_gc_for_command() -> None:
    """Collect garbage rarely, and not at exit: a command is mostly imports and bulk rows."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def tune_gc_for_server() -> None:
    """Collect garbage less often. Call it once a long-running role is loaded, before it forks.

    A cohort makes thousands of short-lived rows. With Python's defaults that sets off full
    collections, each of which walks every imported module.
    """
    gc.freeze()
    gc.set_threshold(20_000)
