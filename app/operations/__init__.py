"""What an operator watches: health, readiness and metrics."""
