"""What is broken in the installed files, each with the change that mends it. They rest on the files, not on habits."""
