#!/usr/bin/env python3
"""The `skilldash` command, for a checkout."""

from skilldash.cli import main

if __name__ == "__main__":
    main()
