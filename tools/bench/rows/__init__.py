"""Each module measures some lines of the table."""
