"""From a request to its results: the intake and the five steps of a submission."""
