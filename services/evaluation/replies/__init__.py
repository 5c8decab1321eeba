"""`storymotion eval --replies`: what each layer of defence adds to a model's replies."""
