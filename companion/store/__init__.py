"""Repositories over the SQLite database and the tile-set files."""
