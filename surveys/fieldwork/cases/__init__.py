"""Working a sample: who has which case, each try at reaching it, and the rates that result."""
