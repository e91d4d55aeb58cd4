"""The native algorithms, which are the same for every model."""
