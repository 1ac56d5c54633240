"""The bridge to Java, and what WEKA alone can do: ARFF, folds and filters."""
