"""Sends the score that counts to the LMS, by LTI Assignment and Grade Services."""
