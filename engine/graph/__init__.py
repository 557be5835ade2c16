"""The graph model that every IR is read into."""
