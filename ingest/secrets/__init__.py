"""The rules by which secrets are found. A change to any file here has what is stored cleaned once more."""
