"""A survey's responses as files to take away.

`plan` says which tables and columns there are, `gathering` fills them into scratch files a few thousand responses at a
time, and `formats` turns those into the file that was asked for.
"""
