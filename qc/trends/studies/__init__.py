"""Control charts, measurement checks and classifiers that a team keeps."""
