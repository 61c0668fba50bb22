"""Learning with relaxed supervision (Steinhardt and Liang, 2015)."""
