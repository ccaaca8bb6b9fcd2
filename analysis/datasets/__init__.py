"""Tables that a team has brought in to analyse."""
