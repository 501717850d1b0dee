#!/usr/bin/env python
"""The `clubhouse` command, under the name that Django people expect."""

from clubhouse.cli import main

if __name__ == "__main__":
    main()
