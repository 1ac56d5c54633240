"""Tables, figures and reports, and the files that hold them."""
