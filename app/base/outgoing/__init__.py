"""HTTP calls to addresses that an organisation chose: its webhooks, LMS and identity provider."""
