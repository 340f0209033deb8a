"""A referee, bunch counter and scorekeeper for a real game of Bananagrams."""
