#!/usr/bin/env python
"""The `paizhuo` command, run from a checkout."""

from config.cli import main

if __name__ == "__main__":
    main()
