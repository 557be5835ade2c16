"""Terms and fact tables: the data that solvers work on."""
