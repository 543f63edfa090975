"""Running untrusted code. Only `inside` and `confine` run in the same process as it."""
