"""Compiles a program to native code and searches its states."""
