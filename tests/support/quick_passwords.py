"""The tests sign in thousands of times, so their own processes and forks hash cheaply."""

from argon2 import PasswordHasher

from app.base.identity import passwords


def hash_passwords_cheaply():
    passwords._ARGON2 = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
