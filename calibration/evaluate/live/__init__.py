"""Evaluation of live analysis on synthetic video: python -m calibration.evaluate.live"""
