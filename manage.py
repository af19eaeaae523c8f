#!/usr/bin/env python3
"""The same program as the `siteif` command."""

from siteif.cli import main

if __name__ == "__main__":
    main()
