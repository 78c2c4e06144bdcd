"""The steps of the thesis, and of its two baselines."""
