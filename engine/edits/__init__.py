"""Edit plans: read from a solver's answer, checked as a whole, and applied."""
