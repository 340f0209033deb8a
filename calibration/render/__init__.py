"""Synthetic scene renderer: the only source of training images for the models.

Lengths are in tile widths unless a name ends in `_px`. A seed determines every pixel, so a change
to a seed string or to the order of random draws changes the training and evaluation sets.
"""
