"""What a check found, as plain data. Field names are the JSON's keys."""
