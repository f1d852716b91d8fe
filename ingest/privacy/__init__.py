"""What is never read, what is forgotten, and how long the rest is kept."""
