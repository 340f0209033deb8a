"""Benchmarks each feature through each interface: python -m calibration.benchmark [PART...]"""
