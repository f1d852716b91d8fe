"""A skill's text as a tree of steps, and the ways to take one out, move it or put one in."""
