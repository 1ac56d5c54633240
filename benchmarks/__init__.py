"""Speed and memory. `make bench` and `make bench-NAME` run these; docs/ holds their figures."""
