"""A scan's findings, one file a format."""
