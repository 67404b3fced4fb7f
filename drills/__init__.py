"""Drills that crash, starve and move a running site, and then audit its database."""
