"""Candidates as the user meets them: in `discover`, on their page, and as files to write."""
