"""What earlier releases stored, and how it is read today."""
