"""Training for the learned guide that orders the search."""
