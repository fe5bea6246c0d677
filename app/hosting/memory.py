import atexit
import ctypes
import gc
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
LARGE_BYTES = 2 * 1024 * 1024


def keep_heap_small() -> None:
    """Make glibc give memory back to the system. Call it before a role starts threads.

    By default it gives threads separate heaps, and each stays as large as it has ever been. It also
    stops returning blocks of a size once it has seen that size, such as a password hash's 19 MB.
    """
    if platform.libc_ver()[0] == "glibc":
        set_option = ctypes.CDLL(None).mallopt
        set_option(M_ARENA_MAX, 1)
        set_option(M_MMAP_THRESHOLD, LARGE_BYTES)
        set_option(M_TRIM_THRESHOLD, 2 * LARGE_BYTES)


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
