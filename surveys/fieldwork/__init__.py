"""Planning a wave, drawing and working its sample, and supervising what comes in."""
