"""What z3 can rule out before a search: configurations, dead code and equivalent orderings."""
