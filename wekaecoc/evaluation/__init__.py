"""Cross-validation, metrics, comparisons and curves, and where their training happens."""
