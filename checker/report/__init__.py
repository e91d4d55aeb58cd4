"""What a user sees of a result, one file a format. It reads only `checker.result`, so it needs no model."""
