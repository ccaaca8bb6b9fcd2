"""An experiment plan's run sheet: filled in, taken away, brought back and analysed."""
