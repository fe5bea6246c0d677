"""Pictures of mastery, drawn on the server as HTML and SVG."""
