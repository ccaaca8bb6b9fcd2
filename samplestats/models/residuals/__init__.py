"""What the residuals of a model say about its assumptions, in notes and in charts."""
