"""Signed notices to other systems, written in the transaction of the event they tell of."""
