"""Pure domain logic: values in, values out. No Flask, Celery, SQL, clock or randomness."""
