"""Files in and out: question banks, rosters, skill sheets, gradebooks and whole courses."""
