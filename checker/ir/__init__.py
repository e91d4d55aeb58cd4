"""The intermediate representation: its nodes, its printer and its reference interpreter."""
