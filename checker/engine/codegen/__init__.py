"""A program's steps and properties as native code."""
