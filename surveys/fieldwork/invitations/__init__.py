"""Links that work once: personal ones, with the mail that carries them, and those of a panel provider."""
