"""What earlier releases stored, and how it is read today. No other package knows of it."""
