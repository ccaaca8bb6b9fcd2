"""Frames, the samples drawn from them, and panels carried from wave to wave.

services.start_drawing(wave_id=..., by=..., frame_id=..., plan=Plan(...))      # in a job
drawing.store(sample, drawing.draw(sample, frame))      # what that job does, for a saved `Sample` and a data frame
panels.carry_over(wave_id=..., by=..., earlier_id=...)
"""
