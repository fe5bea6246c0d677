"""The link to a learning management system (LMS), as an LTI 1.3 Advantage tool."""
