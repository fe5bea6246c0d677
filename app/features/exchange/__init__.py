"""Import and export of question banks, rosters, skill sheets and gradebooks."""
