"""What is read rather than edited: the printed questionnaire, the codebook and comparisons of versions."""
