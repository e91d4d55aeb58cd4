"""Writing, compiling and feeding native code. Nothing here knows about models."""
