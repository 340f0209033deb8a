"""Letter classifiers for tiles that the built-in model was not trained on.

`template` matches the examples of a `tile_set`, which `enrollment` proposes from one photo.
`tesseract` reads any alphabet through `tesseract_program`. Both classify the output of `glyphs`.
"""
