"""One campaign's trouble stays its own: it delays no commit elsewhere by more than a second, and stops no server."""
