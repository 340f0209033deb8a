"""Reads a photo into a reading. `pipeline` orders the stages, which are the other modules."""
