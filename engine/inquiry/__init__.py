"""Looking into a pass after it has run: proofs, queries and exports. Ordinary runs import none of this."""
