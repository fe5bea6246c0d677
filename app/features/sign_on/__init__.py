"""Single sign-on with OpenID Connect, for the users on a school's roster."""
