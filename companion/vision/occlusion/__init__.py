"""Decides whether something hides part of the surface, from one image or from several frames."""
