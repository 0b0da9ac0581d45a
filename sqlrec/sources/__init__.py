"""Where the data comes from: loads and links."""
