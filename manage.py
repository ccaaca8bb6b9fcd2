#!/usr/bin/env python
"""Runs the `samplewise` commands, and Django's own such as `makemigrations`."""

import sys

from django.core.management import execute_from_command_line

from samplewise.cli.main import COMMANDS, choose_settings, main

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] in COMMANDS or sys.argv[1].startswith("-"):
        main()
    choose_settings()
    execute_from_command_line()
