"""Learns eotdash/calibration/prior.json from public sets with known labels.

python -m benchmarks.prior DATASETS
"""
