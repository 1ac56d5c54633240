"""From files, frames and arrays to data sets."""
