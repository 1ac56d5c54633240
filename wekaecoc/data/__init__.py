"""A data set as arrays and a header, and some of its rows. Nothing here needs Java."""
