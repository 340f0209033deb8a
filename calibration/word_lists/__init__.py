"""Builds the word lists, definitions and notices in companion/data/."""
