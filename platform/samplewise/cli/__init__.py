"""The `samplewise` command. It loads Django only for the commands that need it."""
