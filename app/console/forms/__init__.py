"""What protects every form, so that a view needs no code for it.

The `form` macro gives each form a signed ticket: a random key, its owner, and a digest of each
field as it was shown. A POST runs its view, renders the form's page from what is committed,
compares that with the ticket, and stores its reply as a receipt, all in one transaction.

    Sent twice                      It takes effect once, and each send gets the same reply.
    Sent, changed and sent again    It comes back with the change, to be confirmed.
    Someone else changed the same   Nothing is saved. It comes back with both changes.
    The session has ended           It comes back filled in, if its owner signs in within a week.
    Another user is signed in now   It is refused, and nothing of it is shown.
    Open for over a day             It comes back filled in, to be sent again.

docs/contributing.md has the rules that a new form must follow.
"""
