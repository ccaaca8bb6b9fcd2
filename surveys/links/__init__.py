"""Public links, through which anyone may fill in a wave's questionnaire for themselves."""
