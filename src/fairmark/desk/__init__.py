"""The local web app in which staff mark by hand and review."""
