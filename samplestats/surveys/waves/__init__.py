"""Many questions and many waves on designs that are read once. The figures equal those of the survey methods."""
