"""The workflow runner: checkpoints, retries, leases, logs, resume and cancel."""
