"""What users ship: a saved model, and tags for new files."""
