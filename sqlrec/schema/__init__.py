"""What a schema holds: its data, its fits and its public relations."""
