"""A model checker for Unreal Engine's network protocols."""
