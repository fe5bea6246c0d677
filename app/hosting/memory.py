import gc


def calm_the_collector() -> None:
    """Call it once a long-running role is loaded, and before it forks.

    A cohort makes thousands of short-lived rows. With Python's defaults that sets off full
    collections, each of which walks every imported module.
    """
    gc.freeze()
    gc.set_threshold(20_000)
