"""Rule files: parsed, joined into one program, and checked."""
