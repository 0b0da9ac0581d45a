"""Other libraries, each at the job that it is made for, and by default as its makers set it."""
