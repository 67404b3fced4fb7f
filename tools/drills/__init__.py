"""Drills that crash, starve, move and overload a running site, and check that it keeps its promises."""
