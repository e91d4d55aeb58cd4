"""A model checker for Unreal Engine's network protocols."""

__version__ = "0.1.0"
