"""Adding a file of responses to a wave, checked by its questionnaire: all of them, or none."""
