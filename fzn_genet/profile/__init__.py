"""What is learned about a model family: its file, the features of an instance, bound models and priority rules."""
