"""The pages that an LMS opens, under /lti/."""
