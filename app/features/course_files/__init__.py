"""Loading and reading a whole course as JSON or YAML, and serving its images."""
