"""A comparison that is repeated at several values: of noise, of rows, or of a blank."""
