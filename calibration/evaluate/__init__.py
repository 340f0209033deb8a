"""Measures accuracy on rendered scenes whose fonts and surfaces are held out from training."""
