"""Trains the detector, the classifier and the back detector on rendered patches."""
