"""Evolution: from learners' telemetry to a proposed version of a weak package."""
